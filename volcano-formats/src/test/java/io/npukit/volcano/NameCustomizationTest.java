package io.npukit.volcano;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NameCustomizationTest {
  static final String FILE =
      """
      [
        {
          "ResourceType": "Ascend910",
          "DevicePublicType": "example.com/Trainer",
          "DevicePublicNamePre": "Trainer-",
          "PodConfigurationName": "example.com/chips"
        },
        {
          "ResourceType": "Ascend310P",
          "DevicePublicType": "example.com/infer",
          "DevicePublicNamePre": "infer",
          "PodConfigurationName": "example.com/unused"
        }
      ]\
      """;

  private static final DeviceType TRAINING = new DeviceType("Ascend910");

  @Test
  void anEntryRenamesItsType() throws FormatException {
    assertThat(NameCustomization.parse(FILE).apply(TRAINING))
        .isEqualTo(
            new DeviceType("Ascend910", "example.com/Trainer", "Trainer-", "example.com/chips"));
  }

  @Test
  void onlyTrainingChipsGetAnotherConfigurationKey() throws FormatException {
    assertThat(NameCustomization.parse(FILE).apply(new DeviceType("Ascend310P")))
        .isEqualTo(
            new DeviceType(
                "Ascend310P", "example.com/infer", "infer", PodAnnotations.CONFIGURATION));
  }

  @Test
  void anEmptyConfigurationKeyKeepsTheStandardOne() throws FormatException {
    NameCustomization names = NameCustomization.parse(FILE.replace("example.com/chips", ""));

    assertThat(names.apply(TRAINING).configurationKey()).isEqualTo(PodAnnotations.CONFIGURATION);
  }

  @ParameterizedTest
  @ValueSource(strings = {"Ascend310", "Ascend310P-2c", "Ascend310P-IPro", "npu-core"})
  void noTypeIsRenamedForItsLikenessToAnother(String name) throws FormatException {
    DeviceType type = new DeviceType(name);

    assertThat(NameCustomization.parse(FILE).apply(type)).isEqualTo(type);
  }

  @Test
  void theBlankFormInTheVendorsImageRenamesNothing() throws FormatException {
    String blank = "{\"ResourceType\":\"\",\"DevicePublicType\":\"\",\"_example_Type\":\"text\"}";

    assertThat(NameCustomization.parse("[" + blank + "]")).isEqualTo(NameCustomization.NONE);
    assertThat(NameCustomization.parse("[]")).isEqualTo(NameCustomization.NONE);
    // The vendor voids a file that keeps the blank entry beside others.
    assertThatExceptionOfType(FormatException.class)
        .isThrownBy(() -> NameCustomization.parse(FILE.replace("]", "," + blank + "]")))
        .withMessageContaining("entry 3 has no ResourceType");
  }

  @Test
  void anEntryOfUnknownKeysIsNotBlank() {
    assertThatExceptionOfType(FormatException.class)
        .isThrownBy(() -> NameCustomization.parse("[{\"resource_type\":\"Ascend910\"}]"))
        .withMessageContaining("entry 1 has no ResourceType");
  }

  @Test
  void theLastEntryForATypeCounts() throws FormatException {
    NameCustomization names = NameCustomization.parse(FILE.replace("Ascend310P", "Ascend910"));

    assertThat(names.apply(TRAINING).resource()).isEqualTo("example.com/infer");
  }

  @Test
  void aFileFromAnyEditorReadsLikeACleanOne() throws FormatException {
    for (String text :
        List.of(
            "\uFEFF" + FILE,
            FILE.replace("\n", "\r\n"),
            "\n\n" + FILE.replace("\n", " \n\t\n") + "\n\n",
            FILE.replace("ResourceType", "resourcetype").replace("DevicePublic", "DEVICEPUBLIC"),
            FILE.replace("Ascend910", "ASCEND910").replace("Ascend310P", "ascend310p"),
            FILE.replace("\"Trainer-\"", "\" Trainer- \""))) {
      assertThat(NameCustomization.parse(text)).as(text).isEqualTo(NameCustomization.parse(FILE));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Ascend310P          | Ascend310B            | entry 2 has the ResourceType "Ascend310B"
          example.com/infer   | ''                    | entry 2 has no DevicePublicType
          example.com/infer   | example.com           | entry 2 has the DevicePublicType
          example.com/infer   | example.com/a/b       | entry 2 has the DevicePublicType
          example.com/infer   | example.com/my-npu    | entry 2 has the DevicePublicType
          example.com/infer   | Example.com/infer     | a lower-case domain
          example.com/infer   | kubernetes.io/infer   | entry 2 has the DevicePublicType
          Trainer-            | 9npu-                 | entry 1 has the DevicePublicNamePre "9npu-"
          Trainer-            | npu,                  | entry 1 has the DevicePublicNamePre
          example.com/chips   | example.com/a/b       | entry 1 has the PodConfigurationName
          example.com/unused  | short                 | entry 2 has the PodConfigurationName
          "infer"             | 7                     | DevicePublicNamePre of entry 2 is not a string
          """)
  void oneBadValueIsRefusedByItsEntryAndKey(String good, String bad, String cause) {
    assertThatExceptionOfType(FormatException.class)
        .isThrownBy(() -> NameCustomization.parse(FILE.replace(good, bad)))
        .withMessageContainingAll("deviceNameCustomization.json", cause, "Correct the file");
  }

  @ParameterizedTest
  @CsvSource({
    "example.com/infer, a.io/, 10, 32",
    "Trainer-, '', 2, 16",
    "example.com/chips, a.io/, 10, 63"
  })
  void lengthsAreTheVendors(String good, String start, int least, int most) throws FormatException {
    for (int length : List.of(least, most)) {
      String value = start + "x".repeat(length - start.length());
      assertThat(NameCustomization.parse(FILE.replace(good, value)).toString()).contains(value);
    }
    for (int length : List.of(least - 1, most + 1)) {
      String value = start + "x".repeat(length - start.length());
      assertThatExceptionOfType(FormatException.class)
          .isThrownBy(() -> NameCustomization.parse(FILE.replace(good, value)))
          .withMessageContaining(least + " to " + most);
    }
  }
}
