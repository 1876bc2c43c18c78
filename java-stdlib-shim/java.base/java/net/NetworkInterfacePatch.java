package java.net;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import javaot.os.InterfaceEntry;
import javaot.patch.Implement;
import javaot.patch.Patches;
import javaot.patch.Shadow;

@Patches("java.net.NetworkInterface")
final class NetworkInterfacePatch {
    @Shadow private String name;
    @Shadow private String displayName;
    @Shadow private int index;
    @Shadow private InetAddress[] addrs;
    @Shadow private InterfaceAddress[] bindings;
    @Shadow private NetworkInterface[] childs;
    @Shadow private NetworkInterface parent;
    @Shadow private boolean virtual;

    @Implement
    private static void init() {}

    /** The interfaces that have an address. Like the JDK, this lists them from the last to the first. */
    @Implement
    private static NetworkInterface[] getAll() throws SocketException {
        List<InterfaceEntry> entries = InterfaceEntry.all();
        Set<String> names = new LinkedHashSet<>();
        for (InterfaceEntry entry : entries) {
            names.add(withoutAlias(entry.name));
        }
        NetworkInterface[] all = new NetworkInterface[names.size()];
        int position = all.length;
        for (String name : names) {
            all[--position] = describe(name, null, entries);
        }
        return all;
    }

    @Implement
    private static NetworkInterface getByName0(String name) throws SocketException {
        for (NetworkInterface candidate : getAll()) {
            if (candidate.getName().equals(name)) {
                return candidate;
            }
            for (NetworkInterface alias : ((NetworkInterfacePatch) (Object) candidate).childs) {
                if (alias.getName().equals(name)) {
                    return alias;
                }
            }
        }
        return null;
    }

    @Implement
    private static NetworkInterface getByIndex0(int index) throws SocketException {
        for (NetworkInterface candidate : getAll()) {
            if (candidate.getIndex() == index) {
                return candidate;
            }
        }
        return null;
    }

    @Implement
    private static NetworkInterface getByInetAddress0(InetAddress address) throws SocketException {
        for (NetworkInterface candidate : getAll()) {
            if (Arrays.asList(((NetworkInterfacePatch) (Object) candidate).addrs).contains(address)) {
                return candidate;
            }
        }
        return null;
    }

    @Implement
    private static boolean boundInetAddress0(InetAddress address) throws SocketException {
        return getByInetAddress0(address) != null;
    }

    @Implement
    private static boolean isUp0(String name, int index) throws SocketException {
        return InterfaceEntry.hasFlags(name, InterfaceEntry.IFF_UP | InterfaceEntry.IFF_RUNNING);
    }

    @Implement
    private static boolean isLoopback0(String name, int index) throws SocketException {
        return InterfaceEntry.hasFlags(name, InterfaceEntry.IFF_LOOPBACK);
    }

    @Implement
    private static boolean supportsMulticast0(String name, int index) throws SocketException {
        return InterfaceEntry.hasFlags(name, InterfaceEntry.IFF_MULTICAST);
    }

    @Implement
    private static boolean isP2P0(String name, int index) throws SocketException {
        return InterfaceEntry.hasFlags(name, InterfaceEntry.IFF_POINTOPOINT);
    }

    @Implement
    private static byte[] getMacAddr0(byte[] address, String name, int index) throws SocketException {
        return InterfaceEntry.hardwareAddressOf(name);
    }

    @Implement
    private static int getMTU0(String name, int index) throws SocketException {
        return InterfaceEntry.mtuOf(name);
    }

    /** An alias such as {@code eth0:1} is a child of its interface, which has the alias's addresses too. */
    private static NetworkInterface describe(String name, NetworkInterface parent, List<InterfaceEntry> entries)
            throws SocketException {
        NetworkInterface described = new NetworkInterface();
        NetworkInterfacePatch fields = (NetworkInterfacePatch) (Object) described;
        fields.name = fields.displayName = name;
        fields.index = InterfaceEntry.indexOf(name);
        fields.parent = parent;
        fields.virtual = parent != null;
        List<InterfaceAddress> bindings = new ArrayList<>();
        List<NetworkInterface> aliases = new ArrayList<>();
        int ipv6Count = 0;
        for (InterfaceEntry entry : entries) {
            boolean isAlias = !entry.name.equals(name) && withoutAlias(entry.name).equals(name);
            if (isAlias) {
                aliases.addFirst(describe(entry.name, described, entries));
            }
            if (isAlias || entry.name.equals(name)) {
                bindings.add(entry.address.length == 4 ? ipv6Count : ipv6Count++, bind(entry, described));
            }
        }
        fields.childs = aliases.toArray(new NetworkInterface[0]);
        fields.bindings = bindings.toArray(new InterfaceAddress[0]);
        fields.addrs = new InetAddress[bindings.size()];
        for (int i = 0; i < fields.addrs.length; i++) {
            fields.addrs[i] = fields.bindings[i].getAddress();
        }
        return described;
    }

    private static InterfaceAddress bind(InterfaceEntry entry, NetworkInterface owner) {
        InterfaceAddressPatch binding = new InterfaceAddressPatch();
        binding.maskLength = (short) entry.prefixLength;
        if (entry.address.length == 4) {
            binding.address = new Inet4Address(null, entry.address);
            binding.broadcast = entry.broadcast == null ? null : new Inet4Address(null, entry.broadcast);
        } else {
            binding.address = new Inet6Address(null, entry.address, owner.getIndex());
            ((Inet6AddressPatch) (Object) binding.address).scopeTo(owner);
        }
        return (InterfaceAddress) (Object) binding;
    }

    private static String withoutAlias(String name) {
        int colon = name.indexOf(':');
        return colon < 0 ? name : name.substring(0, colon);
    }
}
