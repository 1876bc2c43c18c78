package java.net;

import javaot.os.Sockets;
import javaot.patch.Implement;
import javaot.patch.Patches;

@Patches("java.net.InetAddress")
final class InetAddressPatch {
    @Implement
    private static void init() {}

    @Implement
    private static boolean isIPv4Available() {
        return Sockets.hasFamily(Sockets.AF_INET);
    }

    @Implement
    private static boolean isIPv6Supported() {
        return Sockets.hasIPv6();
    }
}
