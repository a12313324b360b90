package io.npukit.kube;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KubeJsonTest {
  private final JsonObject pod =
      JsonParser.parseString(
              """
              {"metadata": {"uid": "u", "labels": {"b": "x", "a": 1}},
               "spec": {"containers": [{"name": "main"}, 7]}, "status": null}
              """)
          .getAsJsonObject();

  @Test
  void aPathLeadsToItsValue() {
    assertThat(KubeJson.uid(pod)).isEqualTo("u");
    assertThat(KubeJson.texts(pod, "metadata", "labels"))
        .containsExactly(entry("a", "1"), entry("b", "x"));
    assertThat(KubeJson.items(pod, "spec", "containers")).hasSize(2);
    assertThat(KubeJson.children(pod, "spec", "containers"))
        .map(container -> KubeJson.text(container, "name"))
        .containsExactly("main");
  }

  @ParameterizedTest
  @ValueSource(strings = {"absent", "status", "status.phase", "metadata.uid.deeper"})
  void whatIsAbsentOrNullIsEmpty(String dotted) {
    String[] path = dotted.split("\\.", -1);

    assertThat(KubeJson.at(pod, path).isJsonNull()).isTrue();
    assertThat(KubeJson.text(pod, path)).isEmpty();
    assertThat(KubeJson.items(pod, path)).isEmpty();
    assertThat(KubeJson.texts(pod, path)).isEmpty();
  }

  @Test
  void aValueOfAnotherTypeIsEmpty() {
    assertThat(KubeJson.text(pod, "metadata")).isEmpty();
    assertThat(KubeJson.items(pod, "metadata")).isEmpty();
    assertThat(KubeJson.child(pod, "spec", "containers").isEmpty()).isTrue();
  }

  @Test
  void openingAddsTheChildThatReadingDoesNot() {
    KubeJson.child(pod, "status").addProperty("phase", "Lost");
    KubeJson.open(pod, "status").addProperty("reason", "Kept");

    assertThat(KubeJson.texts(pod, "status")).containsExactly(entry("reason", "Kept"));
  }
}
