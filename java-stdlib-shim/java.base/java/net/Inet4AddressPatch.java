package java.net;

import javaot.patch.Implement;
import javaot.patch.Patches;

@Patches("java.net.Inet4Address")
final class Inet4AddressPatch {
    @Implement
    private static void init() {}
}
