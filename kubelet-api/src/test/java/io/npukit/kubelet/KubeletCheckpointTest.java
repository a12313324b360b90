package io.npukit.kubelet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.npukit.kubelet.KubeletCheckpoint.Entry;
import io.npukit.testkit.kubelet.CheckpointForm;
import io.npukit.testkit.kubelet.ContainerRequest;
import io.npukit.testkit.kubelet.StandInKubelet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class KubeletCheckpointTest extends NodeFixture {
  private static final String WITH_IDS =
      """
      {"Data": {"PodDeviceEntries": [{"PodUID": "u", "ContainerName": "c", "ResourceName": "a/b",
        "DeviceIDs": %s, "AllocResp": "CgA=", "Later": [{}]}],
        "RegisteredDevices": {"a/b": null}}, "Checksum": 4294967295}
      """;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "[\"x\",\"y\"]",
        "{\"0\":[\"x\"],\"-1\":[\"y\"]}",
        "{\"0\":[\"x\",\"y\"],\"1\":[\"y\"],\"2\":null}"
      })
  void readsBothFormsAndCountsADeviceOnce(String ids) throws Exception {
    assertThat(read(WITH_IDS.formatted(ids)))
        .containsExactly(new Entry("u", "c", "a/b", List.of("x", "y")));
  }

  @Test
  void nullIsAnEmptyList() throws Exception {
    assertThat(
            read("{\"Data\":{\"PodDeviceEntries\":null,\"RegisteredDevices\":{}},\"Checksum\":1}"))
        .isEmpty();
    assertThat(read(WITH_IDS.formatted("null")))
        .containsExactly(new Entry("u", "c", "a/b", List.of()));
  }

  @Test
  void aByteOrderMarkLineEndsAndLetterCaseDoNotMatter() throws Exception {
    String clean = WITH_IDS.formatted("[\"x\"]");

    assertThat(
            read(
                (char) 0xfeff
                    + clean
                        .replace("\n", "\r\n\r\n")
                        .replace("Data", "data")
                        .replace("UID", "Uid")))
        .isEqualTo(read(clean));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''                                                | empty or cut short
          {"Data":{"PodDeviceEntries":[                     | empty or cut short
          {}                                                | no field Data
          {"Data":null}                                     | $.Data
          {"Data":{"Pods":[]}}                              | no field PodDeviceEntries
          {"Data":{"PodDeviceEntries":[{"PodUID":"u"}]}}    | $.Data.PodDeviceEntries[0] lacks
          {"Data":{"PodDeviceEntries":[]},"Data":{}}        | Data twice
          {"Data":{"PodDeviceEntries":[]}} {}               | malformed JSON
          """)
  void anUnknownShapeIsAnErrorAndNeverAnEmptyList(String text, String cause) {
    assertThatThrownBy(() -> read(text))
        .isInstanceOf(IOException.class)
        .hasMessageContainingAll(root.toString(), cause)
        .hasMessageNotContaining("LENIENT");
  }

  @Test
  void refusesWhatIsTooDeepTooLargeOrNoFile() {
    assertThatThrownBy(() -> read("{\"x\":" + "[".repeat(100_000)))
        .hasMessageContaining("Nesting limit 32");
    assertThatThrownBy(() -> read(" ".repeat((16 << 20) + 1))).hasMessageContaining("16 MiB");
    assertThatThrownBy(() -> KubeletCheckpoint.read(root)).hasMessageContaining("not a plain file");
    assertThatThrownBy(() -> KubeletCheckpoint.read(paths().checkpoint()))
        .isInstanceOf(NoSuchFileException.class);
  }

  @ParameterizedTest
  @EnumSource(names = {"BY_NUMA_NODE", "PLAIN_ARRAY"})
  void showsTheInitContainersThatPodResourcesOmit(CheckpointForm form) throws Exception {
    StandInKubelet kubelet = closing(StandInKubelet.builder(root).checkpoint(form).start());
    connect(kubelet, builder(ECHO));
    var held = kubelet.admit("job", List.of(ContainerRequest.init("setup", RESOURCE, 2)));

    assertThat(closing(new PodResourcesClient(paths(), NEVER)).list()).isEmpty();
    assertThat(KubeletCheckpoint.read(paths().checkpoint()))
        .singleElement()
        .returns("setup", Entry::container)
        .returns(held.get("setup").deviceIds(), Entry::deviceIds);
  }

  private List<Entry> read(String text) throws IOException {
    return KubeletCheckpoint.read(Files.writeString(root.resolve("checkpoint"), text));
  }
}
