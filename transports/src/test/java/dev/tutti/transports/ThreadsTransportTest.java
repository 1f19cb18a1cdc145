package dev.tutti.transports;

import dev.tutti.core.schedule.Hosts;
import dev.tutti.core.transport.Transport;
import dev.tutti.transports.bootstrap.TransportSettings;
import dev.tutti.transports.threads.ThreadsTransport;
import java.util.List;

class ThreadsTransportTest extends TransportContract {
    @Override
    protected List<Transport> connect(int ranks) {
        return ThreadsTransport.create(Hosts.single(ranks), TransportSettings.DEFAULT);
    }

    @Override
    protected boolean sharesAllocations() {
        return true;
    }
}
