package java.net;

import javaot.patch.Patches;
import javaot.patch.Shadow;

@Patches("java.net.InterfaceAddress")
final class InterfaceAddressPatch {
    @Shadow InetAddress address;
    @Shadow Inet4Address broadcast;
    @Shadow short maskLength;

    @Shadow
    InterfaceAddressPatch() {}
}
