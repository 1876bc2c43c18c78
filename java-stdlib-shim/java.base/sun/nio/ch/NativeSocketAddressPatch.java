package sun.nio.ch;

import javaot.os.NativeAddress;
import javaot.os.Sockets;
import javaot.patch.Implement;
import javaot.patch.Patches;

@Patches("sun.nio.ch.NativeSocketAddress")
final class NativeSocketAddressPatch {
    @Implement private static int AFINET() { return Sockets.AF_INET; }
    @Implement private static int AFINET6() { return Sockets.AF_INET6; }
    @Implement private static int sizeofSockAddr4() { return NativeAddress.IPV4_SIZE; }
    @Implement private static int sizeofSockAddr6() { return NativeAddress.IPV6_SIZE; }
    @Implement private static int sizeofFamily() { return Short.BYTES; }
    @Implement private static int offsetFamily() { return 0; }
    @Implement private static int offsetSin4Port() { return NativeAddress.PORT; }
    @Implement private static int offsetSin4Addr() { return NativeAddress.IPV4_ADDRESS; }
    @Implement private static int offsetSin6Port() { return NativeAddress.PORT; }
    @Implement private static int offsetSin6Addr() { return NativeAddress.IPV6_ADDRESS; }
    @Implement private static int offsetSin6ScopeId() { return NativeAddress.IPV6_SCOPE; }
    @Implement private static int offsetSin6FlowInfo() { return NativeAddress.IPV6_FLOW; }
}
