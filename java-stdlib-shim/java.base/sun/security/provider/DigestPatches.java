package sun.security.provider;

import javaot.bulk.Digests;
import javaot.bulk.Pieces;
import javaot.bulk.Spans;
import javaot.patch.Faster;
import javaot.patch.Patches;
import javaot.patch.Shadow;

/** Runs the message digests in stubs. Their callers have checked the ranges. */
final class DigestPatches {
    private DigestPatches() {}

    @Patches("sun.security.provider.DigestBase")
    static final class Base {
        private Base() {}

        @Shadow int blockSize;

        @Shadow
        native void implCompress(byte[] bytes, int from);

        @Faster
        private int implCompressMultiBlock0(byte[] bytes, int from, int lastStart) {
            int at = from;
            while (at <= lastStart) {
                int blocks = Math.min(lastStart - at, Pieces.SIZE) / blockSize + 1;
                compressBlocks(bytes, at, blocks);
                at += blocks * blockSize;
                if (at <= lastStart) {
                    Pieces.poll();
                }
            }
            return at;
        }

        /** The digests with a stub override this. */
        void compressBlocks(byte[] bytes, int from, int blocks) {
            for (int block = 0; block < blocks; block++) {
                implCompress(bytes, from + block * blockSize);
            }
        }
    }

    @Patches("sun.security.provider.MD5")
    static final class Md5 {
        private Md5() {}

        @Shadow private int[] state;

        @Faster
        private void implCompress0(byte[] bytes, int from) {
            compressBlocks(bytes, from, 1);
        }

        void compressBlocks(byte[] bytes, int from, int blocks) {
            Digests.md5(state, bytes, Spans.offset(from, 0), blocks);
        }
    }

    @Patches("sun.security.provider.SHA")
    static final class Sha1 {
        private Sha1() {}

        @Shadow private int[] state;

        @Faster
        private void implCompress0(byte[] bytes, int from) {
            compressBlocks(bytes, from, 1);
        }

        void compressBlocks(byte[] bytes, int from, int blocks) {
            Digests.sha1(state, bytes, Spans.offset(from, 0), blocks);
        }
    }

    @Patches("sun.security.provider.SHA2")
    static final class Sha256 {
        private Sha256() {}

        @Shadow private int[] state;

        @Faster
        private void implCompress0(byte[] bytes, int from) {
            compressBlocks(bytes, from, 1);
        }

        void compressBlocks(byte[] bytes, int from, int blocks) {
            Digests.sha256(state, bytes, Spans.offset(from, 0), blocks);
        }
    }

    @Patches("sun.security.provider.SHA5")
    static final class Sha512 {
        private Sha512() {}

        @Shadow private long[] state;

        @Faster
        private void implCompress0(byte[] bytes, int from) {
            compressBlocks(bytes, from, 1);
        }

        void compressBlocks(byte[] bytes, int from, int blocks) {
            Digests.sha512(state, bytes, Spans.offset(from, 0), blocks);
        }
    }

    @Patches("sun.security.provider.SHA3")
    static final class Sha3 {
        private Sha3() {}

        @Faster
        static void keccak(long[] state) {
            if (state.length == 25) {
                Digests.keccak(state);
            } else {
                keccak(state);
            }
        }
    }
}
