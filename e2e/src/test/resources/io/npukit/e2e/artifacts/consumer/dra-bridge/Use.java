import io.npukit.bridge.dra.DraBridge;
import io.npukit.bridge.kubelet.BridgeSettings;
import io.npukit.dcmi.SimulatedDriver;
import io.npukit.kube.*;
import io.npukit.node.*;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** Serves a simulated server, named like its root folder, as a DRA driver until it is ended. */
public class Use {
  public static void main(String[] args) throws Exception {
    Path root = Path.of(System.getProperty("root"));
    NodeSettings settings =
        NodeSettings.defaults().withHostRoot(root).with(NodeSettings.Option.DRA, true);
    LiveNode node = LiveNode.start(settings, () -> SimulatedDriver.of("910-8"));
    Optional<Path> file = Optional.of(Path.of(System.getProperty("kubeconfig")));
    DraBridge.start(node, new BridgeSettings(root, false), System.err::println)
        .connect(
            KubeClient.connect(Credentials.ofAdmin(file, Map.of()).get()),
            root.getFileName().toString());
    Thread.currentThread().join();
  }
}
