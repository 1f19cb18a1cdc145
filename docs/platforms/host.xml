<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<!-- A model of one host's shared memory, in which each "host" is one of 64 cores. A core moves 8 GB/s in and out
     together, a cache line takes 0.1 us from one core to another, and all cores share 80 GB/s. -->
<platform version="4.1">
  <cluster id="cores" prefix="core" suffix="" radical="0-63" speed="1Gf" bw="8GBps" lat="50ns" sharing_policy="SHARED"
           bb_bw="80GBps" bb_lat="0ns"/>
</platform>
