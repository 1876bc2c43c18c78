package java.util.jar;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.zip.ZipEntry;
import javaot.library.Gates;
import javaot.patch.Original;
import javaot.patch.Patches;
import javaot.patch.Replace;
import javaot.patch.Shadow;

/** The URL of a resource leads here, and must not bring in the verifier with all of cryptography. */
@Patches("java.util.jar.JarFile")
final class JarVerificationPatch {
    private static final String WHY = "The jars in the executable need no verifying.";

    @Shadow private native JarEntry getManEntry();
    @Shadow private native byte[] getBytes(ZipEntry entry) throws IOException;

    @Original("getManifestFromReference")
    private native Manifest readManifestWithVerifier();

    @Original("initializeVerifier")
    private native void readSignatures();

    @Replace(why = WHY)
    private Manifest getManifestFromReference() throws IOException {
        if (Gates.foreignJars instanceof Gates.ForeignJars) {
            return readManifestWithVerifier();
        }
        JarEntry entry = getManEntry();
        return entry == null ? null : new Manifest(new ByteArrayInputStream(getBytes(entry)));
    }

    @Replace(why = WHY)
    private void initializeVerifier() {
        if (Gates.foreignJars instanceof Gates.ForeignJars) {
            readSignatures();
        }
    }
}
