package io.npukit.testkit.kubelet;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.grpc.Server;
import io.grpc.ServerServiceDefinition;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Plays the kubelet's device manager for any device plugin, in this process or another, over real
 * Unix sockets under a folder of your choice. It needs no root.
 *
 * <pre>{@code
 * try (StandInKubelet kubelet = StandInKubelet.start(hostRoot)) {
 *   startThePlugin(hostRoot);
 *   kubelet.awaitAllocatable("example.com/widget", 8);
 *   Allocation allocation = kubelet.admit("trainer", "example.com/widget", 4);
 * }
 * }</pre>
 *
 * <p>It has the habit of many kubelets that the end of any stream of a resource disconnects that
 * resource's newest client. It has no Topology Manager, frees devices at once, and keeps its pods
 * across restarts in memory. Its checkpoint names an ended pod until the next allocation or device
 * list.
 *
 * <p>Thread-safe. The {@code await} methods wake as soon as their condition holds, and throw {@link
 * IllegalStateException} when {@linkplain Builder#patience patience} runs out or on an interrupt.
 */
public final class StandInKubelet implements AutoCloseable {
  private final Path devicePlugins;
  private final Path podResourcesSocket;
  private final PodResourcesApi podResources;
  private final Network network = new Network();
  private final Plugins plugins;
  private final Pods pods;
  private final Admissions admissions;
  private final RegistrationService registration;
  private final CheckpointFile checkpoint;
  private final DraDrivers drivers;
  private final DraClaims claims;
  private final StandInDra dra;
  private final List<Server> servers = new ArrayList<>();

  private StandInKubelet(Builder builder) {
    devicePlugins = builder.hostRoot.resolve("var/lib/kubelet/device-plugins");
    podResourcesSocket = builder.hostRoot.resolve("var/lib/kubelet/pod-resources/kubelet.sock");
    podResources = builder.podResources;
    checkpoint = new CheckpointFile(checkpointFile(), builder.checkpoint);
    plugins = new Plugins(builder.patience);
    pods = new Pods(builder.listEndedPods);
    admissions = new Admissions(plugins, pods, builder.seed, this::writeCheckpoint);
    registration =
        new RegistrationService(
            new RegistrationService.Dialling(
                devicePlugins, builder.authority, builder.dialAfterRegister, builder.patience),
            network,
            plugins,
            this::afterList);
    drivers =
        new DraDrivers(
            new DraDrivers.Dialling(
                builder.hostRoot, builder.authority, builder.oldDra, builder.patience),
            network,
            plugins::wake);
    Path draCheckpoint = builder.hostRoot.resolve("var/lib/kubelet/dra_manager_state");
    claims = new DraClaims(draCheckpoint);
    dra = new StandInDra(drivers, claims, plugins, admissions::identify, draCheckpoint);
  }

  /** Starts a current kubelet whose folders are in {@code hostRoot/var/lib/kubelet}. */
  public static StandInKubelet start(Path hostRoot) throws IOException {
    return builder(hostRoot).start();
  }

  /** Begins to describe a kubelet whose folders are in {@code hostRoot/var/lib/kubelet}. */
  public static Builder builder(Path hostRoot) {
    return new Builder(hostRoot);
  }

  /** Returns the side that speaks to DRA drivers. It stops and restarts with the rest. */
  public StandInDra dra() {
    return dra;
  }

  /** Returns the folder with {@code kubelet.sock}, into which plugins put their sockets. */
  public Path devicePlugins() {
    return devicePlugins;
  }

  /** Returns the socket that serves pod resources. */
  public Path podResourcesSocket() {
    return podResourcesSocket;
  }

  /** Returns the file in which the kubelet records its allocations. */
  public Path checkpointFile() {
    return devicePlugins.resolve("kubelet_internal_checkpoint");
  }

  /**
   * Stops if it runs, then starts: deletes every socket in the device-plugins folder and creates a
   * new {@code kubelet.sock}. Pods stay; resources have no devices until their plugins register.
   */
  public synchronized void restart() throws IOException {
    stop();
    Files.createDirectories(devicePlugins);
    deleteSockets();
    List<ServerServiceDefinition> listers =
        PodResourcesService.definitions(podResources, pods::listed, claims);
    if (!listers.isEmpty()) {
      servers.add(network.serve(podResourcesSocket, listers));
    }
    servers.add(
        network.serve(devicePlugins.resolve("kubelet.sock"), List.of(registration.definition())));
    claims.restart();
    drivers.start();
  }

  /** Ends as a killed kubelet does, leaving its socket files. {@link #restart} starts it again. */
  public synchronized void stop() {
    try {
      for (Server server : servers) {
        server.shutdownNow().awaitTermination(10, SECONDS);
      }
      servers.clear();
      drivers.stop();
      List<PluginClient> clients = plugins.dropAll();
      clients.forEach(PluginClient::hangUp);
      for (PluginClient client : clients) {
        client.awaitHungUp();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Hangs up on the resource's plugin without a restart, and does not dial again. */
  public void closeStream(String resourceName) {
    plugins
        .drop(resourceName)
        .orElseThrow(() -> new IllegalStateException("No plugin is connected for " + resourceName))
        .hangUp();
  }

  /** Answers registrations with this error from now on. */
  public void refuseRegistrations(String message) {
    registration.behave(message, false);
  }

  /** Answers registrations with success from now on, but never dials the plugin. */
  public void ignoreRegistrations() {
    registration.behave(null, true);
  }

  /** Ends {@link #refuseRegistrations} and {@link #ignoreRegistrations}. */
  public void acceptRegistrations() {
    registration.behave(null, false);
  }

  /** Returns all {@code Register} calls so far, across restarts, refused ones too. */
  public List<Registration> registrations() {
    return plugins.registrations();
  }

  /** Waits until {@link #registrations} has {@code count} entries or more, and returns them. */
  public List<Registration> awaitRegistrations(int count) {
    return plugins.await(
        () -> Optional.of(registrations()).filter(all -> all.size() >= count),
        () -> count + " registrations; so far " + registrations());
  }

  /** Returns the options that the kubelet goes by for a connected plugin. */
  public PluginOptions options(String resourceName) {
    return plugins.client(resourceName).options();
  }

  /** Returns all device lists so far, across streams and restarts. */
  public List<DeviceList> lists(String resourceName) {
    return plugins.history(resourceName);
  }

  /** Returns the latest list, or nothing if no stream has sent one since the last one ended. */
  public Optional<DeviceList> currentList(String resourceName) {
    return plugins.current(resourceName);
  }

  /** Returns the {@link #currentList} if it matches, or else waits for the first that does. */
  public DeviceList awaitList(String resourceName, Predicate<DeviceList> wanted) {
    return plugins.awaitList(resourceName, wanted);
  }

  /** Waits for a list with exactly {@code count} healthy devices. */
  public DeviceList awaitAllocatable(String resourceName, int count) {
    return awaitList(resourceName, list -> list.healthyIds().size() == count);
  }

  /** Waits until the resource has no {@link #currentList}. */
  public void awaitDisconnected(String resourceName) {
    plugins.await(
        () -> Optional.of(resourceName).filter(name -> currentList(name).isEmpty()),
        () -> "the stream of " + resourceName + " to end");
  }

  /** Returns the number of healthy devices, held or free; 0 without a stream. */
  public int allocatable(String resourceName) {
    return plugins.healthy(resourceName).size();
  }

  /**
   * Calls {@code GetPreferredAllocation} with exactly these values, whatever the plugin's options.
   *
   * @throws AdmissionException if no plugin is connected or the call fails
   */
  public List<String> prefer(
      String resourceName, List<String> available, List<String> mustInclude, int size) {
    return plugins.client(resourceName).prefer(available, mustInclude, size);
  }

  /**
   * Calls {@code Allocate} with exactly these IDs, and records nothing.
   *
   * @throws AdmissionException if no plugin is connected or the call fails
   */
  public Allocation allocate(String resourceName, List<String> deviceIds) {
    return plugins.client(resourceName).allocate(deviceIds).allocation();
  }

  /** Admits a pod with the one container {@code main}; see {@link #admit(String, List)}. */
  public Allocation admit(String pod, String resourceName, int count) {
    return Objects.requireNonNull(
        admit(pod, List.of(ContainerRequest.app("main", resourceName, count))).get("main"));
  }

  /**
   * Admits a pod as a kubelet does. Each container first inherits devices of the pod's init
   * containers, then gets those that the plugin prefers, if it offers that, then any free ones.
   *
   * <p>Pods are admitted one at a time. Pod resources list a pod from the start of its turn.
   *
   * @return by container name, init containers first; containers without devices are left out
   * @throws AdmissionException if too few devices are free or a call fails; the pod has then
   *     {@linkplain #finish ended}
   */
  public Map<String, Allocation> admit(PodId pod, List<ContainerRequest> containers) {
    return admissions.admit(pod, containers);
  }

  /**
   * Admits a pod under a made-up UID; see {@link #admit(PodId, List)}.
   *
   * @param pod {@code namespace/name}, or a name in the namespace {@code default}
   */
  public Map<String, Allocation> admit(String pod, List<ContainerRequest> containers) {
    return admit(admissions.identify(pod), containers);
  }

  /**
   * Adds a running pod as an earlier plugin left it, without calling any plugin.
   *
   * @param answers by container name: the kubelet's IDs, and the answer that the checkpoint keeps
   */
  public void seed(PodId pod, List<ContainerRequest> containers, Map<String, Allocation> answers) {
    admissions.seed(pod, containers, answers);
  }

  /**
   * From now on still asks for the plugin's preference, but takes the given IDs where they are
   * free, and then the highest free ones. {@code Allocate} gets them in that order.
   */
  public void ignorePreferences(String... favouriteIds) {
    admissions.favour(List.of(favouriteIds));
  }

  /** Ends {@link #ignorePreferences}. */
  public void followPreferences() {
    admissions.favour(null);
  }

  /**
   * Ends a pod that stays in the API server, and frees its devices. Only with {@link
   * Builder#listEndedPods} do pod resources still list it.
   */
  public void finish(String pod) {
    pods.end(Pod.qualified(pod));
  }

  /** Removes a pod, ended or not, and frees its devices. As on a real node, no plugin is told. */
  public void release(String pod) {
    pods.remove(Pod.qualified(pod));
  }

  /**
   * Restarts without the checkpoints, and so without pods. A real kubelet then admits its running
   * pods anew: call {@link #admit(PodId, List)} for each, once the plugin is back.
   */
  public synchronized void restartWithoutCheckpoint() throws IOException {
    stop();
    synchronized (checkpoint) {
      pods.forgetAll();
      claims.forgetAll();
      Files.deleteIfExists(checkpointFile());
    }
    restart();
  }

  /** Stops for good and ends the threads. The files stay. */
  @Override
  public void close() {
    stop();
    network.close();
  }

  private void afterList() {
    pods.forgetEnded();
    writeCheckpoint();
  }

  private void writeCheckpoint() {
    synchronized (checkpoint) {
      checkpoint.write(pods.checkpointed(), plugins.healthyByResource());
    }
  }

  private void deleteSockets() throws IOException {
    try (DirectoryStream<Path> files = Files.newDirectoryStream(devicePlugins)) {
      for (Path file : files) {
        try {
          if (Files.readAttributes(file, BasicFileAttributes.class, NOFOLLOW_LINKS).isOther()) {
            Files.delete(file);
          }
        } catch (NoSuchFileException removedMeanwhile) {
          // Its plugin was quicker.
        }
      }
    }
  }

  /** The traits of a stand-in kubelet. Not thread-safe. */
  public static final class Builder {
    private final Path hostRoot;
    private PodResourcesApi podResources = PodResourcesApi.V1;
    private CheckpointForm checkpoint = CheckpointForm.BY_NUMA_NODE;
    private String authority = "localhost";
    private boolean dialAfterRegister;
    private boolean listEndedPods;
    private boolean oldDra;
    private long seed = 1;
    private Duration patience = Duration.ofSeconds(60);

    private Builder(Path hostRoot) {
      if (hostRoot.toAbsolutePath().normalize().getParent() == null) {
        throw new IllegalArgumentException(
            "A stand-in kubelet would delete a real one's sockets under /. Give it a folder of its"
                + " own.");
      }
      this.hostRoot = hostRoot;
    }

    /** By default {@link PodResourcesApi#V1}. */
    public Builder podResources(PodResourcesApi api) {
      this.podResources = api;
      return this;
    }

    /** By default {@link CheckpointForm#BY_NUMA_NODE}. */
    public Builder checkpoint(CheckpointForm form) {
      this.checkpoint = form;
      return this;
    }

    /** Sets the {@code :authority} sent to plugins, valid or not; by default {@code localhost}. */
    public Builder authority(String authority) {
      this.authority = authority;
      return this;
    }

    /**
     * Acts like old kubelets, which return from {@code Register} first, dial later, and take the
     * options from the request.
     */
    public Builder dialAfterRegister() {
      this.dialAfterRegister = true;
      return this;
    }

    /**
     * Acts like older kubelets, whose pod resources list finished and rejected pods, without
     * devices, until they are {@linkplain StandInKubelet#release deleted}.
     */
    public Builder listEndedPods() {
      this.listEndedPods = true;
      return this;
    }

    /** Speaks DRA as {@code v1beta1} and its health as {@code v1alpha1}, and not as {@code v1}. */
    public Builder oldDraVersions() {
      this.oldDra = true;
      return this;
    }

    /** Seeds the order of ID lists and all arbitrary choices; by default 1. */
    public Builder seed(long seed) {
      this.seed = seed;
      return this;
    }

    /** Limits each wait and each call to a plugin; by default 60 seconds. */
    public Builder patience(Duration patience) {
      this.patience = patience;
      return this;
    }

    /** Returns a kubelet that has created nothing yet. {@link StandInKubelet#restart} starts it. */
    public StandInKubelet stopped() {
      return new StandInKubelet(this);
    }

    /** Returns a kubelet that accepts registrations. */
    public StandInKubelet start() throws IOException {
      StandInKubelet kubelet = stopped();
      try {
        kubelet.restart();
        return kubelet;
      } catch (IOException | RuntimeException e) {
        kubelet.close();
        throw e;
      }
    }
  }
}
