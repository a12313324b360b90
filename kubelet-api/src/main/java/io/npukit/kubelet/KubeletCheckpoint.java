package io.npukit.kubelet;

import static io.npukit.kubelet.CheckpointJson.enter;
import static io.npukit.kubelet.CheckpointJson.leave;
import static io.npukit.kubelet.CheckpointJson.readStrings;
import static io.npukit.kubelet.CheckpointJson.skipNull;

import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import com.google.gson.stream.MalformedJsonException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/**
 * Reads the kubelet's own record of allocations.
 *
 * <p>Unlike pod resources it covers init containers and is there while the kubelet is down, but
 * entries of finished pods linger. Kubernetes does not promise its format, so an unknown shape is
 * an error and never an empty list. The checksum depends on Go's memory layout and is not verified.
 */
public final class KubeletCheckpoint {
  private KubeletCheckpoint() {}

  /**
   * The devices of one resource that the kubelet gave to one container.
   *
   * @param answer what the plugin answered then; empty if the file lacks it, it cannot be decoded,
   *     or it holds something that {@link ContainerGrant} refuses
   */
  public record Entry(
      String podUid,
      String container,
      String resourceName,
      List<String> deviceIds,
      Optional<ContainerGrant> answer) {
    public Entry {
      deviceIds = List.copyOf(deviceIds);
    }
  }

  /**
   * Returns the entries of {@code file}, normally {@link KubeletPaths#checkpoint}. Thread-safe.
   *
   * @throws java.nio.file.NoSuchFileException if the file is absent
   * @throws IOException if it is unreadable, damaged, over 16 MiB or nested over 32 deep
   */
  public static List<Entry> read(Path file) throws IOException {
    return CheckpointJson.read(file, KubeletCheckpoint::readDocument);
  }

  /**
   * Returns the resources that had healthy devices when the kubelet wrote {@code file}.
   *
   * @throws IOException as {@link #read(Path)} does
   */
  public static List<String> registeredResources(Path file) throws IOException {
    return CheckpointJson.read(file, KubeletCheckpoint::readRegistered);
  }

  private static List<String> readRegistered(JsonReader json) throws IOException {
    List<String> resources = new ArrayList<>();
    enter(json, "Data");
    enter(json, "RegisteredDevices");
    if (!skipNull(json)) {
      json.beginObject();
      while (json.hasNext()) {
        String resource = json.nextName();
        if (!readDeviceIds(json).isEmpty()) {
          resources.add(resource);
        }
      }
    }
    return List.copyOf(resources);
  }

  private static List<Entry> readDocument(JsonReader json) throws IOException {
    List<Entry> entries = new ArrayList<>();
    enter(json, "Data");
    enter(json, "PodDeviceEntries");
    if (!skipNull(json)) {
      json.beginArray();
      while (json.hasNext()) {
        if (!skipNull(json)) {
          entries.add(readEntry(json));
        }
      }
      json.endArray();
    }
    leave(json, "PodDeviceEntries");
    leave(json, "Data");
    if (json.peek() != JsonToken.END_DOCUMENT) {
      throw new MalformedJsonException("text follows the end");
    }
    return List.copyOf(entries);
  }

  private static Entry readEntry(JsonReader json) throws IOException {
    String position = json.getPath();
    String podUid = null;
    String container = null;
    String resourceName = null;
    List<String> deviceIds = null;
    Optional<ContainerGrant> answer = Optional.empty();
    json.beginObject();
    while (json.hasNext()) {
      switch (json.nextName().toLowerCase(Locale.ROOT)) {
        case "poduid" -> podUid = json.nextString();
        case "containername" -> container = json.nextString();
        case "resourcename" -> resourceName = json.nextString();
        case "deviceids" -> deviceIds = readDeviceIds(json);
        case "allocresp" -> answer = readAnswer(json);
        default -> json.skipValue();
      }
    }
    json.endObject();
    if (podUid == null || container == null || resourceName == null || deviceIds == null) {
      throw new MalformedJsonException(
          position + " lacks one of PodUID, ContainerName, ResourceName and DeviceIDs");
    }
    return new Entry(podUid, container, resourceName, deviceIds, answer);
  }

  private static Optional<ContainerGrant> readAnswer(JsonReader json) throws IOException {
    if (json.peek() == JsonToken.STRING) {
      return RecordedGrant.decode(json.nextString());
    }
    json.skipValue();
    return Optional.empty();
  }

  /** Reads an array, or arrays by NUMA node, where a device on two nodes appears twice. */
  private static List<String> readDeviceIds(JsonReader json) throws IOException {
    Set<String> ids = new LinkedHashSet<>();
    if (json.peek() == JsonToken.BEGIN_OBJECT) {
      json.beginObject();
      while (json.hasNext()) {
        var unused = json.nextName();
        readStrings(json, ids);
      }
      json.endObject();
    } else {
      readStrings(json, ids);
    }
    return List.copyOf(ids);
  }
}
