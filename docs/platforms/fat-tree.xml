<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<!-- 4,096 hosts on 25 Gb/s Ethernet: racks of 16 with 8 uplinks, in pods of 16 racks. -->
<platform version="4.1">
  <cluster id="tree" prefix="node" suffix="" radical="0-4095" speed="1Gf" bw="25Gbps" lat="4us"
           topology="FAT_TREE" topo_parameters="3;16,16,16;1,8,16;1,1,1"/>
</platform>
