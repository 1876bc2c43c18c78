package java.net;

import java.io.IOException;
import javaot.os.Resolver;
import javaot.patch.Implement;
import javaot.patch.Patches;

@Patches("java.net.Inet6AddressImpl")
final class Inet6AddressImplPatch {
    @Implement
    private InetAddress[] lookupAllHostAddr(String host, int policy) throws UnknownHostException {
        return Resolver.addressesOf(host, policy);
    }

    @Implement
    public String getHostByAddr(byte[] host) throws UnknownHostException {
        return Resolver.nameOf(host);
    }

    @Implement
    public String getLocalHostName() {
        return Resolver.localHostName();
    }

    @Implement
    private boolean isReachable0(byte[] host, int scope, int millis, byte[] from, int hops, int fromScope)
            throws IOException {
        return Resolver.isReachable(host, scope, millis, from, fromScope, hops);
    }
}
