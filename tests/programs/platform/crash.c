#include <jni.h>
#include <stdlib.h>

static int *volatile nowhere;

JNIEXPORT void JNICALL Java_NativeCrash_fail(JNIEnv *env, jclass class, jboolean aborts) {
    if (aborts) {
        abort();
    }
    *nowhere = 1;
}
