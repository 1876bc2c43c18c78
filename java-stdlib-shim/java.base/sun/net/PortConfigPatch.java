package sun.net;

import java.util.List;
import javaot.os.ProcessStatus;
import javaot.patch.Implement;
import javaot.patch.Patches;

@Patches("sun.net.PortConfig")
final class PortConfigPatch {
    @Implement
    static int getLower0() {
        return ephemeralPortBound(0);
    }

    @Implement
    static int getUpper0() {
        return ephemeralPortBound(1);
    }

    private static int ephemeralPortBound(int which) {
        String range = ProcessStatus.readText("/proc/sys/net/ipv4/ip_local_port_range");
        List<String> bounds = ProcessStatus.split(range, '\t');
        return bounds.size() == 2 ? Integer.parseInt(bounds.get(which).trim()) : -1;
    }
}
