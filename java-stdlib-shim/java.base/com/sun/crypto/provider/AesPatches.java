package com.sun.crypto.provider;

import javaot.bulk.Ciphers;
import javaot.patch.Faster;
import javaot.patch.Patches;
import javaot.patch.Shadow;

/** Runs AES, its common modes and GCM's hash in stubs. */
final class AesPatches {
    private AesPatches() {}

    @Patches("com.sun.crypto.provider.AESCrypt")
    static final class Aes {
        private Aes() {}

        @Shadow private int[] K;

        /** The round keys of a mode's cipher, or null if that is not AES. */
        static int[] keysOf(Object mode) {
            Object cipher = ((FeedbackCipher) mode).embeddedCipher;
            return cipher instanceof Aes aes ? aes.K : null;
        }

        @Faster
        private void implEncryptBlock(byte[] input, int from, byte[] output, int to) {
            if (!Ciphers.tryAes(Ciphers.ENCRYPT, K, null, input, from, output, to, Ciphers.BLOCK)) {
                implEncryptBlock(input, from, output, to);
            }
        }

        @Faster
        private void implDecryptBlock(byte[] input, int from, byte[] output, int to) {
            if (!Ciphers.tryAes(Ciphers.DECRYPT, K, null, input, from, output, to, Ciphers.BLOCK)) {
                implDecryptBlock(input, from, output, to);
            }
        }
    }

    @Patches("com.sun.crypto.provider.ElectronicCodeBook")
    static final class Ecb {
        private Ecb() {}

        @Faster
        private int implECBEncrypt(byte[] input, int from, int size, byte[] output, int to) {
            return Ciphers.tryAes(Ciphers.ENCRYPT, Aes.keysOf(this), null, input, from, output, to, size)
                    ? size
                    : implECBEncrypt(input, from, size, output, to);
        }

        @Faster
        private int implECBDecrypt(byte[] input, int from, int size, byte[] output, int to) {
            return Ciphers.tryAes(Ciphers.DECRYPT, Aes.keysOf(this), null, input, from, output, to, size)
                    ? size
                    : implECBDecrypt(input, from, size, output, to);
        }
    }

    @Patches("com.sun.crypto.provider.CipherBlockChaining")
    static final class Cbc {
        private Cbc() {}

        @Shadow byte[] r;

        @Faster
        private int implEncrypt(byte[] input, int from, int size, byte[] output, int to) {
            return Ciphers.tryAes(Ciphers.CHAINED_ENCRYPT, Aes.keysOf(this), r, input, from, output, to, size)
                    ? size
                    : implEncrypt(input, from, size, output, to);
        }

        @Faster
        private int implDecrypt(byte[] input, int from, int size, byte[] output, int to) {
            return Ciphers.tryAes(Ciphers.CHAINED_DECRYPT, Aes.keysOf(this), r, input, from, output, to, size)
                    ? size
                    : implDecrypt(input, from, size, output, to);
        }
    }

    @Patches("com.sun.crypto.provider.CounterMode")
    static final class Counter {
        private Counter() {}

        @Shadow byte[] counter;
        @Shadow private int used;

        /** The JDK's loop uses up the last block of key stream, and starts the next. */
        @Faster
        private int implCrypt(byte[] input, int from, int size, byte[] output, int to) {
            int done = implCrypt(input, from, Math.min(size, counter.length - used), output, to);
            int whole = (size - done) & -Ciphers.BLOCK;
            if (Ciphers.tryAes(Ciphers.COUNTER, Aes.keysOf(this), counter, input, from + done, output, to + done, whole)) {
                done += whole;
            }
            return done + implCrypt(input, from + done, size - done, output, to + done);
        }
    }

    @Patches("com.sun.crypto.provider.GHASH")
    static final class Ghash {
        private Ghash() {}

        @Faster
        private static void processBlocks(byte[] bytes, int from, int blocks, long[] state, long[] key) {
            Ciphers.ghash(state, key, bytes, from, blocks);
        }
    }
}
