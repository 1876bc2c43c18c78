package sun.security.ssl;

import javaot.patch.Patches;
import javaot.patch.Shadow;

/** Names the private type for {@link SystemTrustPatch}. */
@Patches("sun.security.ssl.TrustStoreManager$TrustStoreDescriptor")
final class TrustStoreDescriptorPatch {
    /** Empty if neither a system property nor {@code java.home} leads to a trust store. */
    @Shadow String storeName;
}
