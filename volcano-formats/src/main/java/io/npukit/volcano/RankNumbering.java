package io.npukit.volcano;

import io.npukit.volcano.PodConfiguration.Device;
import io.npukit.volcano.RankTable.Rank;
import io.npukit.volcano.RankTable.Server;
import io.npukit.volcano.RankTable.Status;
import io.npukit.volcano.RankTable.SuperPod;
import io.npukit.volcano.RankTable.Version;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/** Gives the chips of a job's pods their ranks. */
final class RankNumbering {
  private RankNumbering() {}

  static RankTable plain(Map<Integer, PodConfiguration> byIndex) throws FormatException {
    List<Server> servers = servers(inOrder(byIndex), Version.V1_0);
    return new RankTable(Version.V1_0, Status.COMPLETED, servers, List.of());
  }

  static RankTable inSuperPods(Map<Integer, PodConfiguration> byIndex, int podsPerSuperPod)
      throws FormatException {
    List<PodConfiguration> pods = inOrder(byIndex);
    List<SuperPod> superPods = new ArrayList<>();
    for (int start = 0; start < pods.size(); start += podsPerSuperPod) {
      int end = start + Math.min(podsPerSuperPod, pods.size() - start);
      superPods.add(superPod(superPods.size(), pods.subList(start, end)));
    }
    return new RankTable(Version.V1_2, Status.COMPLETED, servers(pods, Version.V1_2), superPods);
  }

  private static List<PodConfiguration> inOrder(Map<Integer, PodConfiguration> byIndex)
      throws FormatException {
    List<PodConfiguration> pods = new ArrayList<>();
    do {
      PodConfiguration pod = byIndex.get(pods.size());
      if (pod == null) {
        throw refuse(
            "no pod has the rank index " + pods.size(),
            "Number the pods from 0, and wait until all have reported.");
      }
      if (pod.devices().isEmpty()) {
        throw refuse(nameOf(pod) + " has no chips", "Give a rank index only to pods with chips.");
      }
      pods.add(pod);
    } while (pods.size() < byIndex.size());
    return pods;
  }

  private static List<Server> servers(List<PodConfiguration> pods, Version version)
      throws FormatException {
    List<Server> servers = new ArrayList<>();
    // The vendor's index times chip count gives the same ranks, but clashes when pods differ in
    // size.
    int next = 0;
    for (PodConfiguration pod : pods) {
      List<Rank> ranks = new ArrayList<>();
      for (Device device : pod.devices()) {
        ranks.add(new Rank(next++, shownIn(version, pod, device)));
      }
      Optional<String> hostIp = pod.hostIp().filter(address -> !address.isEmpty());
      servers.add(new Server(pod.serverId(), hostIp, Optional.empty(), ranks));
    }
    return servers;
  }

  private static Device shownIn(Version version, PodConfiguration pod, Device device)
      throws FormatException {
    if (version == Version.V1_0) {
      return new Device(device.id(), device.ip(), OptionalLong.empty());
    }
    if (device.superDeviceId().orElse(-1) < 0) {
      throw refuse(
          "chip %s of %s has no super device ID".formatted(device.id(), nameOf(pod)),
          "Use version 1.0, or run the job on A3 nodes.");
    }
    return device;
  }

  private static SuperPod superPod(int number, List<PodConfiguration> pods) throws FormatException {
    List<Integer> physical =
        pods.stream()
            .map(pod -> pod.superPodId().orElse(-1))
            .filter(id -> id >= 0)
            .distinct()
            .limit(2)
            .toList();
    if (physical.size() > 1) {
      throw refuse(
          "the pods of its super pod %s are in the physical super pods %s and %s"
              .formatted(number, physical.get(0), physical.get(1)),
          "Place them in one, or make the job's super pods smaller.");
    }
    return new SuperPod(
        Integer.toString(number), pods.stream().map(PodConfiguration::serverId).toList());
  }

  private static String nameOf(PodConfiguration pod) {
    return "the pod " + Source.quote(pod.podName());
  }

  private static FormatException refuse(String cause, String remedy) {
    return new FormatException("Cannot build the rank table: %s. %s".formatted(cause, remedy));
  }
}
