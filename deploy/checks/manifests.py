"""Checks what the chart promises of its manifests, which no schema can. Takes files that `helm template` wrote."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml  # type: ignore[import-untyped]

Manifest = dict[str, Any]

COMPONENT = "app.kubernetes.io/component"
BACKENDS = {"archive", "clocks", "matchmaking", "projection", "rules"}
CALLERS = {
    **{backend: {"gateway"} for backend in BACKENDS},
    "postgres": BACKENDS | {"migrate"},
    "nats": BACKENDS,
}
METRICS_PORT = 9464
# Postgres's default, less those that it keeps for superusers.
POSTGRES_CONNECTIONS = 97


def selects(selector: dict[str, str], pod: Manifest) -> bool:
    return selector.items() <= pod["metadata"]["labels"].items()


def component(pod: Manifest) -> str:
    return str(pod["metadata"]["labels"][COMPONENT])


def pod_faults(pod: Manifest) -> Iterator[str]:
    spec = pod["spec"]
    if not spec["securityContext"]["runAsNonRoot"] or spec["automountServiceAccountToken"]:
        yield "may run as root or call Kubernetes"
    for container in spec["containers"]:
        if not container["securityContext"]["readOnlyRootFilesystem"] or not container["resources"]["requests"]:
            yield "is writable or requests nothing"
        settings = {variable["name"]: variable.get("value", "") for variable in container["env"]}
        if len(settings) != len(container["env"]):
            yield "has a variable twice"
        if ("QIPAN_DATABASE_URL" in settings) != (component(pod) in CALLERS["postgres"]):
            yield "lacks the database, or has it without need"
        if ("QIPAN_NATS_URL" in settings) != (component(pod) in CALLERS["nats"]):
            yield "lacks NATS, or has it without need"
        if ("QIPAN_SIGNING_KEY" in settings) != (component(pod) == "matchmaking"):
            yield "lacks the signing key, or has it without need"
        sources = [
            source for volume in spec.get("volumes", []) for source in volume.get("projected", {}).get("sources", [])
        ]
        mounted = {f"/etc/qipan/{item['path']}" for source in sources for item in source["secret"]["items"]}
        if mounted != {value for value in settings.values() if value.startswith("/etc/qipan/")}:
            yield "is not given just the files that its settings name"


def callers(pod: Manifest, pods: list[Manifest], policies: list[Manifest]) -> set[str]:
    """Who may reach a pod, apart from its metrics."""
    own = [policy["spec"] for policy in policies if selects(policy["spec"]["podSelector"]["matchLabels"], pod)]
    found = set() if own else {"strangers"}
    for rule in (rule for spec in own for rule in spec.get("ingress", []) if rule["ports"] != [{"port": METRICS_PORT}]):
        for peer in rule.get("from") or [{}]:
            if peer.keys() == {"podSelector"}:
                found |= {component(other) for other in pods if selects(peer["podSelector"]["matchLabels"], other)}
            else:
                found.add("strangers")
    return found


def faults(manifests: list[Manifest]) -> Iterator[str]:
    def all_of(*kinds: str) -> list[Manifest]:
        return [manifest for manifest in manifests if manifest["kind"] in kinds]

    pods = all_of("Pod") + [owner["spec"]["template"] for owner in all_of("Deployment", "StatefulSet", "Job")]
    policies = all_of("NetworkPolicy")
    for pod in pods:
        name = component(pod)
        yield from (f"{name} {fault}" for fault in pod_faults(pod))
        found = callers(pod, pods, policies)
        if policies and ("strangers" not in found if name == "gateway" else found != CALLERS.get(name, set())):
            yield f"{name} can be reached by {sorted(found)}"
    for service in all_of("Service"):
        name, spec = service["metadata"]["name"], service["spec"]
        chosen = [pod for pod in pods if selects(spec["selector"], pod)]
        if not chosen or len(name) > 63:
            yield f"the Service {name} selects nothing or has too long a name"
        for pod in chosen:
            ports = {port["name"] for port in pod["spec"]["containers"][0].get("ports", [])}
            if not {port.get("targetPort", port["name"]) for port in spec["ports"]} <= ports:
                yield f"the Service {name} names a port that {component(pod)} lacks"
            if "type" in spec and component(pod) != "gateway":
                yield f"the Service {name} makes {component(pod)} public"
    scaled = {scaler["spec"]["scaleTargetRef"]["name"] for scaler in all_of("HorizontalPodAutoscaler")}
    for deployment in all_of("Deployment"):
        if deployment["metadata"]["name"] in scaled and "replicas" in deployment["spec"]:
            yield f"an upgrade would undo the scaling of {deployment['metadata']['name']}"


def connections_in_a_rollout(manifests: list[Manifest]) -> int:
    """Every old pod may still be draining when the last new one starts. The migration takes one more."""
    return 1 + sum(
        2 * manifest["spec"]["replicas"] * int(variable["value"])
        for manifest in manifests
        if manifest["kind"] == "Deployment"
        for variable in manifest["spec"]["template"]["spec"]["containers"][0]["env"]
        if variable["name"] == "QIPAN_DATABASE_CONNECTIONS"
    )


def route_faults(manifests: list[Manifest]) -> Iterator[str]:
    policies = [manifest["spec"] for manifest in manifests if manifest["kind"] == "BackendTrafficPolicy"]
    untimed = {policy["targetRefs"][0]["name"] for policy in policies if policy["timeout"]["http"]["requestTimeout"] == "0s"}
    for manifest in manifests:
        kind, metadata = manifest["kind"], manifest["metadata"]
        if kind == "Ingress" and "nginx.ingress.kubernetes.io/proxy-body-size" not in metadata["annotations"]:
            yield "ingress-nginx would refuse imports"
        if kind == "GRPCRoute" and metadata["name"] not in untimed:
            yield "Envoy Gateway would cut streams short"


def file_faults(path: Path) -> Iterator[str]:
    manifests = [manifest for manifest in yaml.safe_load_all(path.read_text()) if manifest]
    yield from faults(manifests)
    yield from route_faults(manifests)
    if path.name == "default.yaml" and connections_in_a_rollout(manifests) > POSTGRES_CONNECTIONS:
        yield f"a rollout needs {connections_in_a_rollout(manifests)} connections to Postgres"


def main() -> None:
    found = [f"{path.name}: {fault}" for path in map(Path, sys.argv[1:]) for fault in file_faults(path)]
    if found:
        sys.exit("\n".join(found))


if __name__ == "__main__":
    main()
