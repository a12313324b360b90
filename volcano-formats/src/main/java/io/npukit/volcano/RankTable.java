package io.npukit.volcano;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The file {@code hccl.json}, from which the processes of a job learn each other's addresses.
 *
 * @param version the format
 * @param status whether the job may start
 * @param servers one for each pod, in order of rank
 * @param superPods how the servers are grouped; empty in version 1.0
 */
public record RankTable(
    Version version, Status status, List<Server> servers, List<SuperPod> superPods) {
  /** The data key of the table in its ConfigMap. */
  public static final String KEY = "hccl.json";

  /**
   * Copies the lists.
   *
   * @throws IllegalArgumentException if a table of version 1.0 has super pods
   */
  public RankTable {
    servers = List.copyOf(servers);
    superPods = List.copyOf(superPods);
    if (version == Version.V1_0 && !superPods.isEmpty()) {
      throw new IllegalArgumentException("A rank table 1.0 has no super pods. Use version 1.2.");
    }
  }

  /** The format. */
  public enum Version {
    /** For all products but A3. */
    V1_0,
    /** For A3: adds super device IDs and super pods. */
    V1_2
  }

  /** Whether the job may start. */
  public enum Status {
    /** Some pod has not yet reported its chips. */
    INITIALIZING,
    /** The table is whole. */
    COMPLETED
  }

  /**
   * One pod of the job.
   *
   * @param serverId as in its {@link PodConfiguration}
   * @param hostIp the address of its node
   * @param containerIp the pod's own address
   * @param ranks one for each of its chips
   */
  public record Server(
      String serverId, Optional<String> hostIp, Optional<String> containerIp, List<Rank> ranks) {
    /** Copies the ranks. */
    public Server {
      ranks = List.copyOf(ranks);
    }
  }

  /**
   * One process of the job.
   *
   * @param id its number in the whole job, from 0
   * @param device its chip
   */
  public record Rank(int id, PodConfiguration.Device device) {}

  /**
   * Servers that reach each other over HCCS.
   *
   * @param id a name that is unique within the job, and need not be the physical ID
   * @param serverIds the members
   */
  public record SuperPod(String id, List<String> serverIds) {
    /** Copies the members. */
    public SuperPod {
      serverIds = List.copyOf(serverIds);
    }
  }

  /** Returns the name of the ConfigMap that holds a job's table, in the job's namespace. */
  public static String configMapName(String jobName) {
    return "rings-config-" + jobName;
  }

  /** Returns the table to publish until every pod has reported. */
  public static RankTable initializing(Version version) {
    return new RankTable(version, Status.INITIALIZING, List.of(), List.of());
  }

  /**
   * Returns a completed table of version 1.0. Ranks count up through the pods' chips.
   *
   * @param pods every pod of the job, by its {@link PodAnnotations#rankIndex}
   * @throws FormatException unless the indexes run from 0 without a gap and every pod has a chip
   */
  public static RankTable of(Map<Integer, PodConfiguration> pods) throws FormatException {
    return RankNumbering.plain(pods);
  }

  /**
   * Returns a completed table of version 1.2, whose super pods are runs of pods numbered from 0.
   *
   * @param pods every pod of the job, by its {@link PodAnnotations#rankIndex}
   * @param podsPerSuperPod the job's {@code sp-block} divided by the chips of one pod; for a job
   *     without that annotation, the number of pods
   * @throws FormatException as {@link #of} does, if a chip lacks its super device ID, or if pods of
   *     one run are in different physical super pods
   * @throws IllegalArgumentException if {@code podsPerSuperPod} is below 1
   */
  public static RankTable ofSuperPods(Map<Integer, PodConfiguration> pods, int podsPerSuperPod)
      throws FormatException {
    if (podsPerSuperPod < 1) {
      throw new IllegalArgumentException("A super pod needs 1 pod or more, got " + podsPerSuperPod);
    }
    return RankNumbering.inSuperPods(pods, podsPerSuperPod);
  }

  /** Returns the table on one line, with its fields in the order of the vendor's controllers. */
  public String toJson() {
    return RankTableJson.write(this);
  }

  /**
   * Reads a table of up to 8,388,608 characters. One that is initializing may lack all else, and
   * then counts as version 1.0.
   *
   * @throws FormatException if the text is malformed or of another version, or if a completed table
   *     miscounts its servers or gives a rank twice
   */
  public static RankTable parse(String json) throws FormatException {
    return RankTableJson.read(json);
  }
}
