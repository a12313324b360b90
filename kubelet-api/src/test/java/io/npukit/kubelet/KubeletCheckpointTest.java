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
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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
        .containsExactly(new Entry("u", "c", "a/b", List.of("x", "y"), Optional.empty()));
  }

  @Test
  void nullIsAnEmptyList() throws Exception {
    assertThat(
            read("{\"Data\":{\"PodDeviceEntries\":null,\"RegisteredDevices\":{}},\"Checksum\":1}"))
        .isEmpty();
    assertThat(read(WITH_IDS.formatted("null")))
        .containsExactly(new Entry("u", "c", "a/b", List.of(), Optional.empty()));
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

  @Test
  void givesBackAllThatThePluginAnswered() throws Exception {
    ContainerGrant grant =
        new ContainerGrant(
            Map.of("WIDGETS", "昇,1", "EMPTY", ""),
            List.of(new DeviceNode("/dev/a", "/dev/b", "rw")),
            List.of(new Mount("/c", "/d", true), new Mount("/e", "/f", false)),
            Map.of("note", "g"),
            List.of("example.com/widget=0"));
    StandInKubelet kubelet = kubelet();
    connect(kubelet, builder(ids -> grant));
    kubelet.admit("job", List.of(ContainerRequest.app("a", RESOURCE, 1)));

    assertThat(KubeletCheckpoint.read(paths().checkpoint()))
        .singleElement()
        .returns(Optional.of(grant), Entry::answer);
  }

  @Test
  void anAnswersUnknownFieldsAreSkipped() throws Exception {
    // Field 9 with a number, then the variable WIDGETS=x with a field 7 of its own.
    assertThat(answerOf(encoded("4801" + "0a0e0a07574944474554531201783801"))).contains(grant("x"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"null", "7", "{\"a\":[]}", "\"not base64!\""})
  void anAnswerOfAnotherTypeIsLeftOut(String json) throws Exception {
    assertThat(answerOf(json)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "cut short, 0a0e0a07",
    "a negative length, 0affffffff0f",
    "a tag of zero, 00",
    "a group, 4b4c",
    "a stray end of a group, 4c",
    "a relative mount, 12060a0161120161",
    "a device node without permissions, 1a080a022f6112022f61"
  })
  void anAnswerThatIsDamagedOrRefusedIsLeftOut(String what, String hex) throws Exception {
    assertThat(answerOf(encoded(hex))).as(what).isEmpty();
  }

  private Optional<ContainerGrant> answerOf(String json) throws IOException {
    return read(WITH_IDS.formatted("[]").replace("\"CgA=\"", json)).get(0).answer();
  }

  private static String encoded(String hex) {
    return '"' + Base64.getEncoder().encodeToString(HexFormat.of().parseHex(hex)) + '"';
  }

  private List<Entry> read(String text) throws IOException {
    return KubeletCheckpoint.read(Files.writeString(root.resolve("checkpoint"), text));
  }
}
