package sun.security.provider;

import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import javaot.patch.Patches;
import javaot.patch.Replace;
import javaot.patch.Shadow;

/** Every {@code SecureRandom} can come here, so it must not bring in the URL protocols. */
@Patches("sun.security.provider.SeedGenerator$URLSeedGenerator")
final class SeedDevicePatch {
    @Shadow private String deviceName;
    @Shadow private InputStream seedStream;

    /** After an exception, the caller seeds in another way. */
    @Replace(why = "Only a file: URL can name the source.")
    @SuppressWarnings("deprecation")
    private void init() throws IOException {
        URL device = new URL(deviceName);
        if (!device.getProtocol().equalsIgnoreCase("file")) {
            throw new IOException("not a file: " + deviceName);
        }
        seedStream = FileInputStreamPool.getInputStream(SunEntries.getDeviceFile(device));
    }
}
