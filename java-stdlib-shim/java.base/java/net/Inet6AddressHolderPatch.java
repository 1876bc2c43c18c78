package java.net;

import javaot.patch.Patches;
import javaot.patch.Shadow;

@Patches("java.net.Inet6Address$Inet6AddressHolder")
final class Inet6AddressHolderPatch {
    @Shadow NetworkInterface scope_ifname;
}
