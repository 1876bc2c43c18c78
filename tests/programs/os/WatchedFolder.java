import static support.Report.show;

import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardWatchEventKinds;
import java.nio.file.WatchEvent;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;

public class WatchedFolder {
    public static void main(String[] args) throws Exception {
        WatchService service = FileSystems.getDefault().newWatchService();
        Path folder = Files.createDirectory(Path.of("watched"));
        WatchKey key =
                folder.register(service, StandardWatchEventKinds.ENTRY_CREATE, StandardWatchEventKinds.ENTRY_DELETE);
        Files.delete(Files.createFile(folder.resolve("file")));
        for (int seen = 0; seen < 2; key.reset()) {
            for (WatchEvent<?> event : service.take().pollEvents()) {
                System.out.println(event.kind() + " " + event.context());
                seen++;
            }
        }
        key.cancel();
        show("missing", () -> Path.of("missing").register(service, StandardWatchEventKinds.ENTRY_CREATE));
        service.close();
        show("closed", service::take);
    }
}
