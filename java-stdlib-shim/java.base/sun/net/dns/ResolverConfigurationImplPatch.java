package sun.net.dns;

import javaot.os.Resolver;
import javaot.patch.Implement;
import javaot.patch.Patches;

@Patches("sun.net.dns.ResolverConfigurationImpl")
final class ResolverConfigurationImplPatch {
    @Implement
    static String fallbackDomain0() {
        String host = Resolver.localHostName();
        int dot = host.indexOf('.');
        return dot < 0 ? null : host.substring(dot + 1);
    }
}
