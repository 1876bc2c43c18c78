package sun.nio.fs;

import java.util.ArrayList;
import java.util.List;
import javaot.os.NativeMemory;
import javaot.os.Posix;
import javaot.patch.Patches;
import javaot.patch.Replace;

@Patches("sun.nio.fs.LinuxFileSystem")
final class LinuxFileSystemPatch {
    private static final int MNTENT_SIZE = 40;
    /** Even the list of an overlay's layers fits. */
    private static final int LONGEST_LINE = 1 << 16;

    @Replace(why = "One large buffer saves the first pass over the table, which measures its lines.")
    List<UnixMountEntry> getMountEntries(String file) {
        List<UnixMountEntry> entries = new ArrayList<>();
        try (NativeMemory path = NativeMemory.of(file);
                NativeMemory mode = NativeMemory.of("r");
                NativeMemory fields = new NativeMemory(MNTENT_SIZE + LONGEST_LINE)) {
            long table = Posix.setmntent(path.address, mode.address);
            if (table > 0) {
                while (Posix.getmntent(table, fields.address, fields.address + MNTENT_SIZE, LONGEST_LINE) != 0) {
                    UnixMountEntry entry = new UnixMountEntry();
                    ((UnixMountEntryPatch) (Object) entry).fillFrom(fields);
                    entries.add(entry);
                }
                Posix.endmntent(table);
            }
        }
        return entries;
    }
}
