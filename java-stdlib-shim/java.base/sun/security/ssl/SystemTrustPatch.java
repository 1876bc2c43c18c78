package sun.security.ssl;

import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.InputStream;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import javaot.patch.Original;
import javaot.patch.Patches;
import javaot.patch.Replace;

/** By default, TLS trusts the certificates of the system that the executable runs on. */
@Patches("sun.security.ssl.TrustStoreManager$TrustAnchorManager")
final class SystemTrustPatch {
    @Original("loadKeyStore")
    private static native KeyStore loadNamedStore(TrustStoreDescriptorPatch descriptor);

    @Replace(why = "There is no cacerts file, and a copy from the build would grow stale.")
    private static KeyStore loadKeyStore(TrustStoreDescriptorPatch descriptor) throws Exception {
        if (!descriptor.storeName.isEmpty()) {
            return loadNamedStore(descriptor);
        }
        String[] bundles = {
            System.getenv("SSL_CERT_FILE"),
            "/etc/ssl/certs/ca-certificates.crt",
            "/etc/pki/tls/certs/ca-bundle.crt",
            "/etc/ssl/ca-bundle.pem",
            "/etc/ssl/cert.pem",
        };
        for (String bundle : bundles) {
            if (bundle != null && new File(bundle).isFile()) {
                return storeOf(bundle);
            }
        }
        return null;
    }

    private static KeyStore storeOf(String bundle) throws Exception {
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, null);
        try (InputStream in = new FileInputStream(bundle)) {
            InputStream text = new ByteArrayInputStream(in.readAllBytes());
            for (Certificate certificate : CertificateFactory.getInstance("X.509").generateCertificates(text)) {
                store.setCertificateEntry("system-" + store.size(), certificate);
            }
        }
        return store;
    }
}
