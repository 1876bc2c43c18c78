package java.net;

import java.io.IOException;
import java.net.spi.InetAddressResolver.LookupPolicy;
import javaot.os.Resolver;
import javaot.patch.Implement;
import javaot.patch.Patches;

@Patches("java.net.Inet4AddressImpl")
final class Inet4AddressImplPatch {
    @Implement
    public String getLocalHostName() {
        return Resolver.localHostName();
    }

    @Implement
    private InetAddress[] lookupAllHostAddr(String host) throws UnknownHostException {
        return Resolver.addressesOf(host, LookupPolicy.IPV4);
    }

    @Implement
    public String getHostByAddr(byte[] host) throws UnknownHostException {
        return Resolver.nameOf(host);
    }

    @Implement
    private boolean isReachable0(byte[] host, int millis, byte[] from, int hops) throws IOException {
        return host.length == 4 && Resolver.isReachable(host, 0, millis, from, 0, hops);
    }
}
