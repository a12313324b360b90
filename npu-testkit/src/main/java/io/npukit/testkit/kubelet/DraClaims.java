package io.npukit.testkit.kubelet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import com.google.gson.Gson;
import com.google.gson.JsonArray;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.zip.CRC32;

/**
 * The claims of the stand-in's pods, and their checkpoint. Thread-safe, and never locked during a
 * call to a driver, which may list the pods meanwhile.
 */
final class DraClaims {
  /** A claim as one of its pods sees it. */
  record Use(DraClaim claim, String driver, List<DraDevice> devices, boolean shared) {}

  private static final class State {
    final String driver;
    final Set<PodId> pods = new LinkedHashSet<>();
    List<DraDevice> devices = List.of();
    boolean prepared;

    State(String driver) {
      this.driver = driver;
    }
  }

  private final Path checkpoint;
  private final Map<DraClaim, State> claims = new LinkedHashMap<>();

  DraClaims(Path checkpoint) {
    this.checkpoint = checkpoint;
  }

  /** Notes the pod before any call, and returns the claims that need preparing. */
  synchronized List<DraClaim> refer(PodId pod, String driver, List<DraClaim> wanted) {
    wanted.forEach(
        claim -> claims.computeIfAbsent(claim, unused -> new State(driver)).pods.add(pod));
    write();
    return wanted.stream().filter(claim -> !state(claim).prepared).toList();
  }

  synchronized void prepared(DraClaim claim, List<DraDevice> devices) {
    state(claim).devices = devices;
    state(claim).prepared = true;
    write();
  }

  synchronized void forget(PodId pod) {
    claims.values().forEach(state -> state.pods.remove(pod));
    claims.values().removeIf(state -> state.pods.isEmpty());
    write();
  }

  /** The checkpoint does not say which claims are prepared. */
  synchronized void restart() {
    claims.values().forEach(state -> state.prepared = false);
    write();
  }

  synchronized void forgetAll() {
    claims.clear();
  }

  synchronized List<PodId> pods() {
    return claims.values().stream().flatMap(state -> state.pods.stream()).distinct().toList();
  }

  synchronized List<Use> usedBy(PodId pod) {
    return claims.entrySet().stream()
        .filter(each -> each.getValue().pods.contains(pod))
        .map(
            each -> {
              State state = each.getValue();
              return new Use(each.getKey(), state.driver, state.devices, state.pods.size() > 1);
            })
        .toList();
  }

  private State state(DraClaim claim) {
    return Objects.requireNonNull(claims.get(claim));
  }

  private void write() {
    JsonArray list = new JsonArray();
    claims.forEach((claim, state) -> list.add(entry(claim, state)));
    JsonObject data = new JsonObject();
    data.addProperty("kind", "DRACheckpoint");
    data.addProperty("apiVersion", "checkpoint.dra.kubelet.k8s.io/v1");
    data.add("ClaimInfoStateList", list.isEmpty() ? JsonNull.INSTANCE : list);
    CRC32 checksum = new CRC32();
    checksum.update(data.toString().getBytes(UTF_8));
    JsonObject document = new JsonObject();
    document.addProperty("Data", data.toString());
    document.addProperty("Checksum", checksum.getValue());
    try {
      Path draft = checkpoint.resolveSibling(".dra_checkpoint");
      Files.writeString(draft, document.toString());
      Files.move(draft, checkpoint, ATOMIC_MOVE);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static JsonObject entry(DraClaim claim, State state) {
    Gson gson = new Gson();
    JsonArray devices = new JsonArray();
    for (DraDevice each : state.devices) {
      JsonObject device = new JsonObject();
      device.addProperty("PoolName", each.pool());
      device.addProperty("DeviceName", each.device());
      device.add("RequestNames", gson.toJsonTree(each.requests()));
      device.add("CDIDeviceIDs", gson.toJsonTree(each.cdiDevices()));
      devices.add(device);
    }
    JsonObject driver = new JsonObject();
    driver.add("Devices", devices.isEmpty() ? JsonNull.INSTANCE : devices);
    JsonObject drivers = new JsonObject();
    drivers.add(state.driver, driver);
    JsonObject pods = new JsonObject();
    state.pods.forEach(pod -> pods.add(pod.uid(), new JsonObject()));
    JsonObject entry = new JsonObject();
    entry.addProperty("ClaimUID", claim.uid());
    entry.addProperty("ClaimName", claim.name());
    entry.addProperty("Namespace", claim.namespace());
    entry.add("PodUIDs", pods);
    entry.add("DriverState", drivers);
    return entry;
  }
}
