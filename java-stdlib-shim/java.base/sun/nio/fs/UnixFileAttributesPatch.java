package sun.nio.fs;

import javaot.os.FileStatus;
import javaot.patch.Patches;
import javaot.patch.Shadow;

@Patches("sun.nio.fs.UnixFileAttributes")
final class UnixFileAttributesPatch {
    @Shadow private int st_mode;
    @Shadow private long st_ino;
    @Shadow private long st_dev;
    @Shadow private long st_rdev;
    @Shadow private int st_nlink;
    @Shadow private int st_uid;
    @Shadow private int st_gid;
    @Shadow private long st_size;
    @Shadow private long st_atime_sec;
    @Shadow private long st_atime_nsec;
    @Shadow private long st_mtime_sec;
    @Shadow private long st_mtime_nsec;
    @Shadow private long st_ctime_sec;
    @Shadow private long st_ctime_nsec;
    @Shadow private long st_birthtime_sec;
    @Shadow private long st_birthtime_nsec;
    @Shadow private boolean birthtime_available;

    /** Returns 0 or the negated error number. */
    int fillFrom(FileStatus status) {
        st_mode = status.mode;
        st_ino = status.inode;
        st_dev = status.device;
        st_rdev = status.specialDevice;
        st_nlink = status.links;
        st_uid = status.user;
        st_gid = status.group;
        st_size = status.size;
        st_atime_sec = status.accessSeconds;
        st_atime_nsec = status.accessNanos;
        st_mtime_sec = status.modifySeconds;
        st_mtime_nsec = status.modifyNanos;
        st_ctime_sec = status.changeSeconds;
        st_ctime_nsec = status.changeNanos;
        st_birthtime_sec = status.birthSeconds;
        st_birthtime_nsec = status.birthNanos;
        birthtime_available = status.hasBirthTime;
        return status.result;
    }
}
