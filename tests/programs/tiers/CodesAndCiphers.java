import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Base64;
import java.util.Random;
import java.util.zip.Adler32;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import support.Tally;

/** Checksums, Base64, digests and AES, fed in uneven parts. */
public class CodesAndCiphers {
    static void checksums(byte[] data) {
        for (Checksum sum : new Checksum[] {new CRC32(), new CRC32C(), new Adler32()}) {
            sum.update(data, 1, data.length - 1);
            sum.update(data[0]);
            sum.update(ByteBuffer.allocateDirect(data.length).put(data).position(1));
            Tally.add(sum.getValue());
        }
    }

    static void base64(byte[] data) {
        byte[] basic = Base64.getEncoder().encode(data), url = Base64.getUrlEncoder().withoutPadding().encode(data);
        byte[] mime = Base64.getMimeEncoder().encode(data);
        for (byte[] result : new byte[][] {
            basic, url, mime, Base64.getDecoder().decode(basic), Base64.getUrlDecoder().decode(url),
            Base64.getMimeDecoder().decode(mime),
        }) {
            Tally.add(result);
        }
        basic[basic.length / 2] = '-';
        Tally.printFailure(() -> Base64.getDecoder().decode(basic).length);
    }

    static void digests(byte[] data) throws Exception {
        for (String name : new String[] {"MD2", "MD5", "SHA-1", "SHA-224", "SHA-256", "SHA-384", "SHA-512", "SHA3-256"}) {
            MessageDigest digest = MessageDigest.getInstance(name);
            digest.update(data[0]);
            digest.update(data, 1, name.equals("MD2") ? data.length % 999 - 1 : data.length - 1);
            Tally.add(digest.digest());
        }
    }

    static byte[] crypt(String mode, int direction, byte[] key, byte[] data) throws Exception {
        // The counter carries into its upper half.
        byte[] start = new byte[16];
        Arrays.fill(start, 7, 16, (byte) -1);
        start[15] = -5;
        Cipher cipher = Cipher.getInstance("AES/" + mode);
        cipher.init(direction, new SecretKeySpec(key, "AES"), mode.startsWith("ECB") ? null
                : mode.startsWith("GCM") ? new GCMParameterSpec(128, start) : new IvParameterSpec(start));
        byte[] buffer = Arrays.copyOf(data, data.length + 32);
        int split = data.length / 17, size = cipher.update(data, 0, split, buffer, 0);
        return Arrays.copyOf(buffer, size + cipher.doFinal(buffer, split, data.length - split, buffer, size));
    }

    static void ciphers(byte[] data, byte[] key) throws Exception {
        for (String mode : new String[] {
            "ECB/PKCS5Padding", "CBC/PKCS5Padding", "CTR/NoPadding", "GCM/NoPadding", "CFB/NoPadding",
        }) {
            byte[] secret = crypt(mode, Cipher.ENCRYPT_MODE, key, data);
            Tally.add(secret);
            System.out.print(Arrays.equals(data, crypt(mode, Cipher.DECRYPT_MODE, key, secret)) + " ");
        }
    }

    public static void main(String[] args) throws Exception {
        Random random = new Random(3);
        for (int length : new int[] {1, 16, 55, 64, 129, 200, 1000, 9001, 290_001}) {
            byte[] data = new byte[length], key = new byte[16 + length % 3 * 8];
            random.nextBytes(data);
            random.nextBytes(key);
            checksums(data);
            base64(data);
            digests(data);
            ciphers(data, key);
            Tally.print("length " + length);
        }
    }
}
