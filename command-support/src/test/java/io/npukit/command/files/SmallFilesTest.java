package io.npukit.command.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SmallFilesTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"5, 5 bytes", "65536, 64 KiB", "1048576, 1 MiB"})
  void aFileAtTheLimitIsReadAndOneByteMoreIsRefused(int limit, String words) throws IOException {
    Path file = Files.write(folder.resolve("file"), new byte[limit]);
    assertThat(SmallFiles.read(file, limit).orElseThrow()).hasSize(limit);

    Files.write(file, new byte[limit + 1]);
    assertThatIOException()
        .isThrownBy(() -> SmallFiles.read(file, limit))
        .withMessage(file + " is larger than " + words + "; check that it is the right file");
  }

  @Test
  @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void aPipeADeviceAndAFolderAreRefusedUnopened() throws Exception {
    Path pipe = folder.resolve("pipe");
    assertThat(new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor()).isZero();

    for (Path path : List.of(pipe, Path.of("/dev/zero"), folder)) {
      assertThatIOException()
          .isThrownBy(() -> SmallFiles.read(path, 10))
          .withMessageStartingWith(path + " is not a regular file");
    }
  }

  @Test
  void aLinkIsFollowedAndOneThatLeadsNowhereIsAbsent() throws IOException {
    Path link = Files.createSymbolicLink(folder.resolve("link"), Path.of("file"));
    assertThat(SmallFiles.read(link, 10)).isEmpty();

    Files.write(folder.resolve("file"), new byte[] {7});
    assertThat(SmallFiles.read(link, 10).orElseThrow()).containsExactly(7);
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void aByteOrderMarkChoosesTheEncodingAndIsNoPartOfTheText(String encoding) throws IOException {
    assertThat(SmallFiles.text("\uFEFFnode 节点".getBytes(encoding))).isEqualTo("node 节点");
  }
}
