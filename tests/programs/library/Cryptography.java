import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.security.Signature;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.UUID;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import javax.net.ssl.SSLContext;

public class Cryptography {
    public static void main(String[] args) throws Exception {
        byte[] key = MessageDigest.getInstance("SHA-256").digest("key".getBytes());
        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        cipher.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(key, "AES"), new GCMParameterSpec(128, new byte[12]));
        System.out.println(HexFormat.of().formatHex(cipher.doFinal(key)) + " " + Cipher.getMaxAllowedKeyLength("AES"));

        KeyPair pair = KeyPairGenerator.getInstance("EC").generateKeyPair();
        Signature signature = Signature.getInstance("SHA256withECDSA");
        signature.initSign(pair.getPrivate());
        byte[] signed = signature.sign();
        signature.initVerify(pair.getPublic());
        System.out.println(signature.verify(signed));

        System.out.println(new SecureRandom().getAlgorithm() + " " + UUID.randomUUID().version());
        System.out.println(Arrays.toString(SSLContext.getDefault().createSSLEngine().getEnabledProtocols()));
    }
}
