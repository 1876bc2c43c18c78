package sun.nio.ch;

import java.io.IOException;
import javaot.os.Polling;
import javaot.patch.Implement;
import javaot.patch.Patches;

@Patches("sun.nio.ch.PollSelectorImpl")
final class PollSelectorImplPatch {
    @Implement
    private static int poll(long requests, int count, int millis) throws IOException {
        return ChannelCalls.status(Polling.poll(requests, count, millis));
    }
}
