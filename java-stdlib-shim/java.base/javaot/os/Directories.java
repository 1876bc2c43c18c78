package javaot.os;

import java.io.IOException;
import java.util.ArrayList;

/** Listing directories and resolving paths. */
public final class Directories {
    private Directories() {}

    /** The names in a directory other than "." and "..", or null if it cannot be read. */
    public static String[] list(String path) {
        long directory;
        try (NativeMemory name = NativeMemory.of(path)) {
            directory = Posix.opendir(name.address);
        }
        if (directory < 0) {
            return null;
        }
        try {
            ArrayList<String> names = new ArrayList<>();
            for (long entry; (entry = Posix.readdir(directory)) > 0; ) {
                String name = NativeMemory.textAt(entry);
                if (!name.equals(".") && !name.equals("..")) {
                    names.add(name);
                }
            }
            return names.toArray(new String[0]);
        } finally {
            Posix.closedir(directory);
        }
    }

    /** Resolves the longest part of an absolute path that exists, and takes "." and ".." in the rest literally. */
    public static String canonicalize(String path) throws IOException {
        try (NativeMemory resolved = new NativeMemory(Posix.PATH_MAX)) {
            for (int end = path.length(); end > 0; end = path.lastIndexOf('/', end - 1)) {
                long result;
                try (NativeMemory start = NativeMemory.of(path.substring(0, end))) {
                    result = Posix.realpath(start.address, resolved.address);
                }
                if (result != -Errno.ENOENT && result != -Errno.ENOTDIR && result != -Errno.EACCES) {
                    return collapse(NativeMemory.textAt(Errno.check(result)) + path.substring(end));
                }
            }
        }
        return collapse(path);
    }

    private static String collapse(String path) {
        StringBuilder result = new StringBuilder();
        for (int start = 0, end; start < path.length(); start = end + 1) {
            end = path.indexOf('/', start);
            end = end < 0 ? path.length() : end;
            String name = path.substring(start, end);
            if (name.equals("..")) {
                result.setLength(Math.max(0, result.lastIndexOf("/")));
            } else if (!name.isEmpty() && !name.equals(".")) {
                result.append('/').append(name);
            }
        }
        return result.isEmpty() ? "/" : result.toString();
    }
}
