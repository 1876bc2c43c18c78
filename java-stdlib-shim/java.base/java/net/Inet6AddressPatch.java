package java.net;

import javaot.patch.Implement;
import javaot.patch.Patches;
import javaot.patch.Shadow;

@Patches("java.net.Inet6Address")
final class Inet6AddressPatch {
    @Shadow private Inet6AddressHolderPatch holder6;

    @Implement
    private static void init() {}

    /** The public way to name the interface needs it to have its addresses already. */
    void scopeTo(NetworkInterface owner) {
        holder6.scope_ifname = owner;
    }
}
