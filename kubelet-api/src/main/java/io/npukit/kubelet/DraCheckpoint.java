package io.npukit.kubelet;

import static io.npukit.kubelet.CheckpointJson.enter;
import static io.npukit.kubelet.CheckpointJson.readStrings;
import static io.npukit.kubelet.CheckpointJson.seek;
import static io.npukit.kubelet.CheckpointJson.skipNull;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.stream.JsonReader;
import com.google.gson.stream.MalformedJsonException;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.zip.CRC32;

/**
 * Reads the kubelet's own record of the claims that it has had prepared.
 *
 * <p>Unlike pod resources it has the claims' UIDs, covers init containers, and is there while the
 * kubelet is down. Kubernetes does not promise its format, so an unknown shape or version is an
 * error and never an empty list.
 */
public final class DraCheckpoint {
  private static final String VERSION = "checkpoint.dra.kubelet.k8s.io/v1";

  private DraCheckpoint() {}

  /**
   * A claim that the kubelet has yet to unprepare.
   *
   * @param podUids the pods on this node that use it
   * @param devices what the driver answered; empty until a preparation has succeeded
   */
  public record Entry(ClaimRef claim, List<String> podUids, List<PreparedDevice> devices) {
    public Entry {
      podUids = List.copyOf(podUids);
      devices = List.copyOf(devices);
    }
  }

  /**
   * Returns one driver's claims from {@code file}, normally {@link KubeletPaths#draCheckpoint}.
   * Thread-safe.
   *
   * @throws java.nio.file.NoSuchFileException if the file is absent
   * @throws IOException if it is unreadable, damaged, of an unknown version, over 16 MiB or nested
   *     over 32 deep
   */
  public static List<Entry> read(Path file, String driver) throws IOException {
    return CheckpointJson.read(
        file,
        envelope -> {
          try (JsonReader json = CheckpointJson.open(new StringReader(verifiedData(envelope)))) {
            return readData(json, driver);
          } catch (IllegalArgumentException e) {
            throw new MalformedJsonException(String.valueOf(e.getMessage()), e);
          }
        });
  }

  /** The file holds a second document as a string, and that string's CRC-32. */
  private static String verifiedData(JsonReader json) throws IOException {
    String data = null;
    long checksum = -1;
    json.beginObject();
    while (json.hasNext()) {
      switch (nextField(json)) {
        case "data" -> data = json.nextString();
        case "checksum" -> checksum = json.nextLong();
        default -> json.skipValue();
      }
    }
    json.endObject();
    if (data == null) {
      throw new MalformedJsonException("it has no field Data");
    }
    CRC32 actual = new CRC32();
    actual.update(data.getBytes(UTF_8));
    if (actual.getValue() != checksum) {
      throw new MalformedJsonException("its checksum does not match");
    }
    return data;
  }

  private static List<Entry> readData(JsonReader json, String driver) throws IOException {
    enter(json, "apiVersion");
    String version = json.nextString();
    if (!version.equals(VERSION)) {
      throw new MalformedJsonException(
          "its version is " + Text.quote(version) + ", not " + VERSION);
    }
    if (!seek(json, "ClaimInfoStateList")) {
      throw new MalformedJsonException("it has no field ClaimInfoStateList");
    }
    List<Entry> entries = new ArrayList<>();
    if (!skipNull(json)) {
      json.beginArray();
      while (json.hasNext()) {
        readClaim(json, driver).ifPresent(entries::add);
      }
    }
    return List.copyOf(entries);
  }

  private static Optional<Entry> readClaim(JsonReader json, String driver) throws IOException {
    String position = json.getPath();
    String namespace = "";
    String name = "";
    String uid = "";
    List<String> pods = new ArrayList<>();
    List<List<PreparedDevice>> ours = new ArrayList<>();
    boolean hasDrivers = false;
    json.beginObject();
    while (json.hasNext()) {
      switch (nextField(json)) {
        case "namespace" -> namespace = json.nextString();
        case "claimname" -> name = json.nextString();
        case "claimuid" -> uid = json.nextString();
        case "poduids" ->
            forEachKey(
                json,
                pod -> {
                  pods.add(pod);
                  json.skipValue();
                });
        case "driverstate" -> {
          hasDrivers = true;
          forEachKey(
              json,
              each -> {
                if (each.equals(driver)) {
                  ours.add(readDevices(json));
                } else {
                  json.skipValue();
                }
              });
        }
        default -> json.skipValue();
      }
    }
    json.endObject();
    if (!hasDrivers) {
      throw new MalformedJsonException(position + " lacks DriverState");
    }
    return ours.isEmpty()
        ? Optional.empty()
        : Optional.of(new Entry(new ClaimRef(namespace, name, uid), pods, ours.get(0)));
  }

  /** A kubelet that has a claim prepared again may record its devices twice. */
  private static List<PreparedDevice> readDevices(JsonReader json) throws IOException {
    Set<PreparedDevice> devices = new LinkedHashSet<>();
    enter(json, "Devices");
    if (!skipNull(json)) {
      json.beginArray();
      while (json.hasNext()) {
        devices.add(readDevice(json));
      }
      json.endArray();
    }
    CheckpointJson.leave(json, "Devices");
    return List.copyOf(devices);
  }

  private static PreparedDevice readDevice(JsonReader json) throws IOException {
    String pool = "";
    String device = "";
    List<String> requests = new ArrayList<>();
    List<String> cdiDevices = new ArrayList<>();
    json.beginObject();
    while (json.hasNext()) {
      switch (nextField(json)) {
        case "poolname" -> pool = json.nextString();
        case "devicename" -> device = json.nextString();
        case "requestnames" -> readStrings(json, requests);
        case "cdideviceids" -> readStrings(json, cdiDevices);
        default -> json.skipValue();
      }
    }
    json.endObject();
    return new PreparedDevice(requests, pool, device, cdiDevices);
  }

  private interface ValueReader {
    void read(String key) throws IOException;
  }

  private static void forEachKey(JsonReader json, ValueReader value) throws IOException {
    if (!skipNull(json)) {
      json.beginObject();
      while (json.hasNext()) {
        value.read(json.nextName());
      }
      json.endObject();
    }
  }

  private static String nextField(JsonReader json) throws IOException {
    return json.nextName().toLowerCase(Locale.ROOT);
  }
}
