package io.npukit.plugin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.npukit.volcano.DeviceType;
import io.npukit.volcano.NameCustomization;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NameFileTest {
  private static final String NAMES =
      """
      [{"resourcetype": "ASCEND910",\r
      \r
        "DevicePublicType": "example.com/npu", "DEVICEPUBLICNAMEPRE": "npu-"}]\r
      """;

  @TempDir Path root;

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void aFileThatWindowsSavedGivesTheSameNames(String encoding) throws IOException {
    assertThat(resourceBy(("\uFEFF" + NAMES).getBytes(encoding))).isEqualTo("example.com/npu");
  }

  @Test
  void itMayHave64Kibibytes() throws IOException {
    String longest = NAMES + " ".repeat(65_536 - NAMES.length());

    assertThat(resourceBy(longest.getBytes(UTF_8))).isEqualTo("example.com/npu");
    assertThatIOException()
        .isThrownBy(() -> resourceBy((longest + " ").getBytes(UTF_8)))
        .withMessageContaining("deviceNameCustomization.json is larger than 64 KiB");
  }

  private String resourceBy(byte[] content) throws IOException {
    Files.createDirectories(root.resolve("usr/local"));
    Files.write(root.resolve(NameCustomization.PATH.substring(1)), content);
    return NameFile.read(root).apply(new DeviceType("Ascend910")).resource();
  }
}
