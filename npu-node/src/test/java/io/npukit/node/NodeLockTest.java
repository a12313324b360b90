package io.npukit.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class NodeLockTest {
  @Test
  @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void aPipeInTheLocksPlaceIsRefusedAndNotWaitedOn(@TempDir Path folder) throws Exception {
    Path lock = folder.resolve("lock");
    assertThat(new ProcessBuilder("mkfifo", lock.toString()).start().waitFor()).isZero();

    assertThatIOException()
        .isThrownBy(() -> NodeLock.ifFree(folder))
        .withMessage(lock + " is not a regular file. Remove it.");
  }
}
