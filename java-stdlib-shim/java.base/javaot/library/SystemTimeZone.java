package javaot.library;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import javaot.os.NativeMemory;
import javaot.os.NativeText;
import javaot.os.Posix;

/** The time zone of the place where the executable runs. */
public final class SystemTimeZone {
    private static final String LOCAL_TIME = "/etc/localtime";
    private static final String ZONES = "/usr/share/zoneinfo/";
    private static final String IN_ZONES = "zoneinfo/";
    /** Second names for zones, in the folder of zones. */
    private static final String[] NOT_ZONES = {"ROC", "localtime", "posixrules"};

    private SystemTimeZone() {}

    /** From {@code TZ}, or else from {@code /etc/localtime}; null if neither names a zone. */
    public static String id() {
        String id = System.getenv("TZ");
        if (id == null || id.isEmpty()) {
            id = configuredId();
        }
        return id == null ? null : withoutPrefix(withoutPrefix(id, ":"), "posix/");
    }

    /** For a zone that only the C library understands: its present offset, such as {@code GMT-03:30}. */
    public static String offsetId() {
        int offset = localOffset() / 60;
        int minutes = Math.abs(offset);
        return offset == 0 ? "GMT" : (offset < 0 ? "GMT-" : "GMT+") + padded(minutes / 60) + ":" + padded(minutes % 60);
    }

    private static String configuredId() {
        try (NativeMemory path = NativeMemory.of(LOCAL_TIME); NativeMemory target = new NativeMemory(Posix.PATH_MAX)) {
            int length = Posix.readlink(path.address, target.address, Posix.PATH_MAX);
            String link = NativeText.decode(NativeMemory.bytesAt(target.address, Math.max(length, 0)));
            int folder = link.indexOf(IN_ZONES);
            if (folder >= 0) {
                return link.substring(folder + IN_ZONES.length());
            }
        }
        try {
            byte[] rules = contents(new File(LOCAL_TIME));
            return hasRules(new File(ZONES, "UTC"), rules) ? "UTC" : search("", rules);
        } catch (IOException e) {
            return null;
        }
    }

    /** The zone in a folder whose file is the same as a copied {@code /etc/localtime}. */
    private static String search(String folder, byte[] rules) throws IOException {
        String[] names = new File(ZONES + folder).list();
        for (int i = 0; names != null && i < names.length; i++) {
            String id = folder + names[i];
            if (Arrays.asList(NOT_ZONES).contains(id)) {
                continue;
            }
            String found = hasRules(new File(ZONES + id), rules) ? id : search(id + "/", rules);
            if (found != null) {
                return found;
            }
        }
        return null;
    }

    private static boolean hasRules(File file, byte[] rules) throws IOException {
        return file.isFile() && file.length() == rules.length && Arrays.equals(contents(file), rules);
    }

    private static byte[] contents(File file) throws IOException {
        try (InputStream in = new FileInputStream(file)) {
            return in.readAllBytes();
        }
    }

    private static String withoutPrefix(String text, String prefix) {
        return text.startsWith(prefix) ? text.substring(prefix.length()) : text;
    }

    private static String padded(int number) {
        return (number < 10 ? "0" : "") + number;
    }

    private static native int localOffset();
}
