package io.npukit.e2e.chart;

import com.google.gson.Gson;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.npukit.e2e.Checkout;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.StreamSupport;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.SafeConstructor;

/** Kubernetes objects in YAML, one of them a DaemonSet with one container. */
public record Manifest(String text) {
  /** Returns the project's version, which is the first in its pom. */
  public static String version() {
    return read(Checkout.ROOT.resolve("pom.xml"))
        .replaceFirst("(?s).*?<version>(.*?)</version>.*", "$1");
  }

  static Path fileOf(Variant variant) {
    return Checkout.ROOT.resolve(
        "deploy/manifests/device-plugin-%s-v%s.yaml".formatted(variant.label(), version()));
  }

  public static Manifest shipped(Variant variant) {
    return new Manifest(read(fileOf(variant)));
  }

  public List<JsonObject> objects() {
    Iterable<Object> documents = new Yaml(new SafeConstructor(new LoaderOptions())).loadAll(text);
    return StreamSupport.stream(documents.spliterator(), false)
        .filter(Objects::nonNull)
        .map(document -> new Gson().toJsonTree(document).getAsJsonObject())
        .toList();
  }

  List<String> kinds() {
    return objects().stream().map(object -> object.get("kind").getAsString()).toList();
  }

  JsonObject object(String kind) {
    return objects().get(kinds().indexOf(kind));
  }

  JsonObject pod() {
    return object("DaemonSet")
        .getAsJsonObject("spec")
        .getAsJsonObject("template")
        .getAsJsonObject("spec");
  }

  JsonObject container() {
    return pod().getAsJsonArray("containers").get(0).getAsJsonObject();
  }

  List<String> arguments() {
    return texts(container(), "args");
  }

  /** Returns each mount of the host as, say, {@code /usr/local Directory at /usr/local ro}. */
  List<String> hostMounts() {
    return children(pod(), "volumes").stream()
        .filter(volume -> volume.has("hostPath"))
        .map(this::describe)
        .toList();
  }

  static List<JsonObject> children(JsonObject object, String key) {
    return object.getAsJsonArray(key).asList().stream().map(JsonElement::getAsJsonObject).toList();
  }

  static List<String> texts(JsonObject object, String key) {
    return object.getAsJsonArray(key).asList().stream().map(JsonElement::getAsString).toList();
  }

  private String describe(JsonObject volume) {
    JsonObject host = volume.getAsJsonObject("hostPath");
    JsonObject mount =
        children(container(), "volumeMounts").stream()
            .filter(each -> each.get("name").equals(volume.get("name")))
            .findFirst()
            .orElseThrow();
    return "%s %s at %s %s"
        .formatted(
            host.get("path").getAsString(),
            host.get("type").getAsString(),
            mount.get("mountPath").getAsString(),
            mount.has("readOnly") ? "ro" : "rw");
  }

  private static String read(Path file) {
    try {
      return Files.readString(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
