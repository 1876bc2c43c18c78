package javaot.os;

/** An entry of the system's user or group database. */
public final class Users {
    /** Room for {@code struct passwd} or {@code struct group}, which both hold the name first and the id at 16. */
    private static final int ENTRY_SIZE = 48;

    /** 0, or the negated error number, which is {@code ENOENT} if there is no such entry. */
    public int result;
    public byte[] name;
    public int id;
    /** A user's home folder. */
    public byte[] home;

    private Users(boolean group, int id, long name) {
        result = -Errno.ERANGE;
        for (int size = 1024; result == -Errno.ERANGE; size *= 2) {
            try (NativeMemory entry = new NativeMemory(ENTRY_SIZE + size)) {
                result = find(group, id, name, entry.address, entry.address + ENTRY_SIZE, size);
                if (result == 0) {
                    this.name = NativeMemory.stringAt(entry.getLong(0));
                    this.id = entry.getInt(16);
                    home = group ? null : NativeMemory.stringAt(entry.getLong(32));
                }
            }
        }
    }

    public static Users user(int id) {
        return new Users(false, id, 0);
    }

    public static Users group(int id) {
        return new Users(true, id, 0);
    }

    public static Users userNamed(long name) {
        return new Users(false, 0, name);
    }

    public static Users groupNamed(long name) {
        return new Users(true, 0, name);
    }

    /** Searches by name, or by id if the name is null. */
    private static native int find(boolean group, int id, long name, long entry, long buffer, int size);
}
