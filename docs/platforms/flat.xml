<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<!-- 131,072 hosts on one ideal switch: 10 us for a message, and 1 GB/s each way for a host. -->
<platform version="4.1">
  <cluster id="flat" prefix="node" suffix="" radical="0-131071" speed="1Gf" bw="1GBps" lat="5us"/>
</platform>
