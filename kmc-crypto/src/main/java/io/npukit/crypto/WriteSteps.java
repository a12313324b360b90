package io.npukit.crypto;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/** Hears of each change to the disk before it is made, so that tests can stop or fail it. */
interface WriteSteps {
  WriteSteps REAL = (step, path) -> {};

  void before(String step, Path path) throws IOException;

  default void sync(FileChannel channel) throws IOException {
    channel.force(true);
  }
}
