#include <jni.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

static JavaVM *vm;
static jclass bridge;
static char direct[] = "direct";

static jint registered(JNIEnv *env, jclass type, jint value) { return -value; }

JNIEXPORT jint JNI_OnLoad(JavaVM *loading, void *reserved) {
    JNIEnv *env;
    vm = loading;
    (*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_8);
    bridge = (*env)->NewGlobalRef(env, (*env)->FindClass(env, "Bridge"));
    JNINativeMethod method = {"registered", "(I)I", (void *)registered};
    (*env)->RegisterNatives(env, bridge, &method, 1);
    return JNI_VERSION_1_8;
}

JNIEXPORT jdouble Java_Bridge_many(JNIEnv *env, jclass type, jbyte b, jchar c, jshort s, jint i, jlong l, jboolean z,
                                   jfloat f, jdouble d1, jdouble d2, jdouble d3, jdouble d4, jdouble d5, jdouble d6,
                                   jdouble d7, jfloat last) {
    return b + c + s + i + l + z + f + d1 + 2 * d2 + 3 * d3 + 4 * d4 + 5 * d5 + 6 * d6 + 7 * d7 + 100 * last;
}

JNIEXPORT jstring Java_Bridge_over_1loaded__Ljava_lang_String_2(JNIEnv *env, jclass type, jstring text) {
    char buffer[64];
    const char *bytes = (*env)->GetStringUTFChars(env, text, NULL);
    snprintf(buffer, sizeof buffer, "%s/%d/%zu", bytes, (*env)->GetStringLength(env, text), strlen(bytes));
    (*env)->ReleaseStringUTFChars(env, text, bytes);
    return (*env)->NewStringUTF(env, buffer);
}

JNIEXPORT jintArray Java_Bridge_over_1loaded___3I(JNIEnv *env, jclass type, jintArray numbers) {
    jint *elements = (*env)->GetPrimitiveArrayCritical(env, numbers, NULL);
    elements[0] = 9;
    (*env)->ReleasePrimitiveArrayCritical(env, numbers, elements, 0);
    jint tail[2];
    (*env)->GetIntArrayRegion(env, numbers, 1, 2, tail);
    if ((*env)->ExceptionCheck(env)) return NULL;
    jintArray copy = (*env)->NewIntArray(env, 2);
    (*env)->SetIntArrayRegion(env, copy, 0, 2, tail);
    return copy;
}

/* As a codec does when its input and output are parts of one array. */
JNIEXPORT void Java_Bridge_transfer(JNIEnv *env, jclass type, jbyteArray from, jbyteArray to) {
    jbyte *source = (*env)->GetPrimitiveArrayCritical(env, from, NULL);
    jbyte *target = (*env)->GetPrimitiveArrayCritical(env, to, NULL);
    target[2] = target[9] = source[0];
    (*env)->ReleasePrimitiveArrayCritical(env, to, target, 0);
    (*env)->ReleasePrimitiveArrayCritical(env, from, source, JNI_ABORT);
}

JNIEXPORT jobject Java_Bridge_callBack(JNIEnv *env, jobject self, jint depth) {
    jfieldID scale = (*env)->GetFieldID(env, bridge, "scale", "F");
    (*env)->SetFloatField(env, self, scale, 2 * (*env)->GetFloatField(env, self, scale));
    jobject made = (*env)->NewObject(env, bridge, (*env)->GetMethodID(env, bridge, "<init>", "()V"));
    jmethodID visit = (*env)->GetMethodID(env, bridge, "visit", "(IFLBridge;)Ljava/lang/String;");
    return (*env)->CallObjectMethod(env, self, visit, depth, 0.5f, made);
}

JNIEXPORT void Java_Bridge_fail(JNIEnv *env, jclass type) {
    (*env)->CallStaticVoidMethod(env, type, (*env)->GetStaticMethodID(env, type, "failInJava", "()V"));
    int threw = (*env)->ExceptionCheck(env);
    (*env)->ExceptionClear(env);
    (*env)->ThrowNew(env, (*env)->FindClass(env, "java/io/SyncFailedException"), threw ? "replaced" : "nothing threw");
}

JNIEXPORT jobject Java_Bridge_buffer(JNIEnv *env, jclass type) { return (*env)->NewDirectByteBuffer(env, direct, 6); }

static void *foreign(void *unused) {
    JNIEnv *env;
    jvalue status = {.i = (*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_8)};
    JavaVMAttachArgs arguments = {JNI_VERSION_1_8, "foreign", NULL};
    (*vm)->AttachCurrentThread(vm, (void **)&env, &arguments);
    (*env)->CallStaticVoidMethodA(env, bridge, (*env)->GetStaticMethodID(env, bridge, "greet", "(I)V"), &status);
    (*vm)->DetachCurrentThread(vm);
    return NULL;
}

JNIEXPORT void Java_Bridge_runThread(JNIEnv *env, jclass type) {
    pthread_t thread;
    pthread_create(&thread, NULL, foreign, NULL);
    pthread_join(thread, NULL);
}
