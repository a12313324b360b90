package io.npukit.operator.api;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.Gson;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.npukit.kube.KubeJson;
import java.io.IOException;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.yaml.snakeyaml.Yaml;

/** The schemas in deploy/crds, the records, and what earlier releases have stored. */
class CrdsTest {
  private static final Map<Kind, Class<? extends Record>> RECORDS =
      Map.of(Kind.CLUSTER, NpuCluster.class, Kind.POOL, NpuPool.class, Kind.NODE, NpuNode.class);

  private static final Map<Type, String> SCALARS =
      Map.of(
          String.class, "string/",
          boolean.class, "boolean/",
          int.class, "integer/int32",
          long.class, "integer/int64",
          Instant.class, "string/date-time");

  @ParameterizedTest
  @EnumSource
  void aCrdServesItsKindForTheWholeClusterWithAStatus(Kind kind) throws IOException {
    JsonObject spec = KubeJson.child(crd(kind), "spec");
    JsonElement version = KubeJson.items(spec, "versions").get(0);

    assertThat(KubeJson.text(spec, "names", "kind")).isEqualTo(kind.title());
    assertThat(KubeJson.text(spec, "scope")).isEqualTo("Cluster");
    assertThat(kind.path().split("/", -1))
        .endsWith(
            KubeJson.text(spec, "group"),
            KubeJson.text(version, "name"),
            KubeJson.text(spec, "names", "plural"));
    assertThat(KubeJson.child(version, "subresources").keySet()).containsExactly("status");
  }

  @ParameterizedTest
  @EnumSource
  void aSchemaHasTheFieldsTypesEnumsAndDefaultsOfItsRecord(Kind kind) throws IOException {
    JsonObject root = schema(kind);

    assertThat(root.has("required")).isFalse();
    for (RecordComponent part : RECORDS.get(kind).getRecordComponents()) {
      String name = part.getName();
      if (!name.equals("metadata")) {
        boolean byAdmins = kind != Kind.NODE && name.equals("spec");
        compare(name, part.getType(), KubeJson.child(root, "properties", name), byAdmins);
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void eachColumnShowsAFieldThatExists(Kind kind) throws IOException {
    JsonElement version = KubeJson.items(crd(kind), "spec", "versions").get(0);

    assertThat(KubeJson.items(version, "additionalPrinterColumns"))
        .map(column -> KubeJson.text(column, "jsonPath"))
        .filteredOn(path -> !path.startsWith(".metadata."))
        .isNotEmpty()
        .allSatisfy(
            path -> {
              String steps = path.replaceAll("\\[.*]", "/items").replace(".", "/properties/");
              assertThat(KubeJson.child(schema(kind), steps.substring(1).split("/", -1)).keySet())
                  .contains("type");
            });
  }

  @ParameterizedTest
  @EnumSource
  void aStoredResourceIsReadWithoutLoss(Kind kind) throws IOException {
    Path file = Path.of("src/test/resources/v1alpha1", singular(kind) + ".json");
    JsonObject stored = JsonParser.parseString(Files.readString(file)).getAsJsonObject();

    JsonObject written = Codec.write(Codec.read(stored, RECORDS.get(kind)));

    for (String part : List.of("spec", "status")) {
      assertHolds(part, written.get(part), stored.get(part));
    }
  }

  /** A later release may write more fields than the stored resource has. */
  @ParameterizedTest
  @EnumSource
  void theDocsNameEveryFieldWithItsDefault(Kind kind) throws IOException {
    List<String> rows = Files.readAllLines(Path.of("../docs/operator-resources.md"));

    for (String part : List.of("spec", "status")) {
      assertDocumented(KubeJson.child(schema(kind), "properties", part), rows);
    }
  }

  private static void assertDocumented(JsonObject schema, List<String> rows) {
    for (Map.Entry<String, JsonElement> field : KubeJson.child(schema, "properties").entrySet()) {
      JsonObject own = KubeJson.child(field.getValue());
      assertDocumented(own.has("items") ? KubeJson.child(own, "items") : own, rows);
      if (!own.has("properties")) {
        String preset = own.has("default") ? "| `" + KubeJson.text(own, "default") + "` |" : "";
        assertThat(rows)
            .withFailMessage("The docs lack a row for %s %s", field.getKey(), preset)
            .anyMatch(
                row ->
                    row.matches("[|] `(\\S+[.])?" + field.getKey() + "` .*")
                        && row.contains(preset));
      }
    }
  }

  private static void assertHolds(String path, JsonElement written, JsonElement stored) {
    if (stored instanceof JsonObject object) {
      object
          .asMap()
          .forEach((key, value) -> assertHolds(path + "." + key, KubeJson.at(written, key), value));
    } else if (stored.isJsonArray()) {
      assertThat(KubeJson.items(written)).as(path).hasSameSizeAs(KubeJson.items(stored));
      for (int i = 0; i < KubeJson.items(stored).size(); i++) {
        assertHolds(path, KubeJson.items(written).get(i), KubeJson.items(stored).get(i));
      }
    } else {
      assertThat(written).as(path).isEqualTo(stored);
    }
  }

  private static void compare(String path, Type type, JsonObject schema, boolean byAdmins) {
    String shape = KubeJson.text(schema, "type") + "/" + KubeJson.text(schema, "format");
    if (type instanceof ParameterizedType generic) {
      Type item = generic.getActualTypeArguments()[0];
      if (generic.getRawType() == Optional.class) {
        compare(path, item, schema, byAdmins);
      } else if (generic.getRawType() == List.class) {
        assertThat(shape).as(path).isEqualTo("array/");
        compare(path + "[]", item, KubeJson.child(schema, "items"), byAdmins);
      } else {
        assertThat(shape).as(path).isEqualTo("object/");
        compare(path + "[]", item, KubeJson.child(schema, "additionalProperties"), byAdmins);
      }
    } else if (((Class<?>) type).isRecord()) {
      assertThat(shape).as(path).isEqualTo("object/");
      compareFields(path, (Class<?>) type, schema, byAdmins);
    } else if (((Class<?>) type).isEnum()) {
      assertThat(KubeJson.items(schema, "enum"))
          .as(path)
          .map(JsonElement::getAsString)
          .isEqualTo(words((Class<?>) type));
    } else if (path.equals("spec.upgrade.maxUnavailable")) {
      assertThat(KubeJson.text(schema, "x-kubernetes-int-or-string")).isEqualTo("true");
    } else {
      assertThat(shape).as(path).isEqualTo(SCALARS.get(type));
    }
  }

  private static void compareFields(
      String path, Class<?> type, JsonObject schema, boolean byAdmins) {
    JsonObject properties = KubeJson.child(schema, "properties");
    assertThat(properties.keySet())
        .as(path)
        .hasSameElementsAs(
            Arrays.stream(type.getRecordComponents()).map(RecordComponent::getName).toList());
    if (!byAdmins) {
      assertThat(schema.keySet()).as(path).doesNotContain("required", "default");
    } else if (!path.endsWith("[]")) {
      // The API server fills in no defaults below an object that is absent.
      assertThat(schema.has("default"))
          .as("%s has a default if a field of it has one", path)
          .isEqualTo(properties.asMap().values().stream().anyMatch(CrdsTest::hasDefault));
    }
    for (RecordComponent field : type.getRecordComponents()) {
      String name = path + "." + field.getName();
      JsonObject property = KubeJson.child(properties, field.getName());
      assertThat(KubeJson.text(property, "description")).as(name).isNotBlank();
      assertThat(KubeJson.text(property, "default")).as(name).isEqualTo(byAdmins ? of(field) : "");
      compare(name, field.getGenericType(), property, byAdmins);
    }
  }

  private static boolean hasDefault(JsonElement property) {
    return property.getAsJsonObject().has("default");
  }

  private static String of(RecordComponent field) {
    if (field.isAnnotationPresent(Default.class)) {
      return field.getAnnotation(Default.class).value();
    }
    return field.getType().isEnum() ? words(field.getType()).get(0) : "";
  }

  private static List<String> words(Class<?> type) {
    return Arrays.stream(type.getEnumConstants()).map(it -> Codec.word((Enum<?>) it)).toList();
  }

  private static JsonObject schema(Kind kind) throws IOException {
    return KubeJson.child(
        KubeJson.items(crd(kind), "spec", "versions").get(0), "schema", "openAPIV3Schema");
  }

  private static JsonElement crd(Kind kind) throws IOException {
    String text = Files.readString(Path.of("../deploy/crds", singular(kind) + "s.yaml"));
    return new Gson().toJsonTree(new Yaml().<Object>load(text));
  }

  private static String singular(Kind kind) {
    return kind.title().toLowerCase(Locale.ROOT);
  }
}
