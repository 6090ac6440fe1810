"""The one training loop.

Batches are planned from the seed and each step reseeds itself, so a step's result rests on the
checkpoint alone, and a resumed run ends in the same model as an unbroken one.
"""

import math
import sys
import time
from collections.abc import Callable, Mapping
from datetime import timedelta
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
import torch
from accelerate import Accelerator
from accelerate.utils import DistributedDataParallelKwargs, InitProcessGroupKwargs, send_to_device
from tqdm import tqdm

from cijie.errors import CijieError
from cijie.training.checkpoint import Progress, load_checkpoint, save_checkpoint
from cijie.training.recipe import Recipe
from cijie.training.task import Task

_STARTED_AT = time.monotonic()


def choose_precision(recipe: Recipe) -> str:
    """What this machine trains in. Emulated bfloat16 is several times slower than float32."""
    if torch.cuda.is_available():
        return "bf16" if torch.cuda.is_bf16_supported(including_emulation=False) else "fp16"
    features = torch.cpu.get_capabilities()
    return "bf16" if recipe.optimizer.cpu_bfloat16 and is_bfloat16_quick(features) else "fp32"


def is_bfloat16_quick(features: Mapping[str, Any]) -> bool:
    # Without AMX, Intel's bfloat16 products are slower than its float32 ones. Only AMD has SSE4a.
    return bool(features.get("amx_bf16") or (features.get("avx512_bf16") and features.get("sse4a")))


def make_accelerator(recipe: Recipe) -> Accelerator:
    precision = choose_precision(recipe)
    # cuDNN's attention builds a plan for each shape of batch, and ours have hundreds.
    torch.backends.cuda.enable_cudnn_sdp(False)
    handlers = [
        # A recipe that drops an auxiliary loss leaves that loss's layer unused.
        DistributedDataParallelKwargs(find_unused_parameters=True),
        # The others wait while the main process labels or scores. NCCL would allow ten minutes.
        InitProcessGroupKwargs(timeout=timedelta(hours=12)),
    ]
    return Accelerator(
        cpu=not torch.cuda.is_available(),
        mixed_precision="no" if precision == "fp32" else precision,
        kwargs_handlers=handlers,
    )


def rate_factor(step: int, n_steps: int, warmup_share: float) -> float:
    """A linear warm-up and then a linear decay, for steps counted from 0."""
    n_warmup = math.ceil(warmup_share * n_steps)
    return (step + 1) / n_warmup if step < n_warmup else (n_steps - step) / (n_steps - n_warmup)


def run_loop(
    task: Task,
    recipe: Recipe,
    accelerator: Accelerator,
    checkpoint: Path,
    identity: dict[str, Any],
    evaluate: Callable[[], dict[str, float]],
) -> Progress:
    """Train or resume. On the main process, `task.model` ends with the best weights by dev."""
    settings = recipe.optimizer
    optimizer = torch.optim.AdamW(
        task.parameter_groups(),
        lr=settings.rate,
        betas=settings.betas,
        weight_decay=settings.weight_decay,
        fused=True,
    )
    peak_rates = [group["lr"] for group in optimizer.param_groups]
    model, optimizer = accelerator.prepare(task.model.train(), optimizer)
    progress = Progress()
    if checkpoint.exists():
        progress = load_checkpoint(checkpoint, task.model, optimizer, accelerator.scaler)

    n_processes, is_main = accelerator.num_processes, accelerator.is_main_process
    batches_per_step = settings.accumulation_steps * n_processes
    n_planned = math.ceil(len(task.batches) / batches_per_step)
    n_steps = min(settings.max_steps or n_planned, n_planned)
    evaluated_steps = {
        math.ceil(n_steps * (i + 1) / settings.evaluations) for i in range(settings.evaluations)
    }
    if is_main and progress.step:
        print(f"Resuming at step {progress.step} of {n_steps}.", file=sys.stderr)
    bar = tqdm(
        desc="training",
        total=n_steps,
        initial=progress.step,
        unit="step",
        disable=not is_main,
        mininterval=0.5 if sys.stderr.isatty() else 30,
        smoothing=0.02,
    )
    saved_at, mean_loss = time.monotonic(), math.nan
    while progress.step < n_steps:
        for group, peak in zip(optimizer.param_groups, peak_rates, strict=True):
            group["lr"] = peak * rate_factor(progress.step, n_planned, settings.warmup_share)
        first = progress.step * batches_per_step + accelerator.process_index
        for index in range(first, first + batches_per_step, n_processes):
            random = np.random.default_rng([recipe.seed, index])
            torch.manual_seed(int(random.integers(2**62)))
            batch = task.batch(task.batches[index % len(task.batches)], random)
            loss = model(*send_to_device(batch, accelerator.device))
            accelerator.backward(loss / settings.accumulation_steps)
        if settings.max_gradient_norm:
            accelerator.clip_grad_norm_(model.parameters(), settings.max_gradient_norm)
        optimizer.step()
        optimizer.zero_grad()
        progress.step += 1

        if not math.isfinite(last_loss := loss.item()):
            raise CijieError(f"the loss is {last_loss} at step {progress.step}: lower the rate")
        mean_loss = last_loss if math.isnan(mean_loss) else 0.98 * mean_loss + 0.02 * last_loss
        bar.set_postfix_str(f"loss {mean_loss:.4f}", refresh=False)
        bar.update()
        is_evaluated = progress.step in evaluated_steps
        if is_main and is_evaluated:
            bar.write(_record(progress, evaluate(), task.model), file=sys.stderr)
        stops = progress.step < n_steps and _is_out_of_time(recipe.max_seconds, accelerator)
        is_due = time.monotonic() - saved_at >= recipe.checkpoint_seconds
        if is_main and (is_evaluated or is_due or stops):
            save_checkpoint(
                checkpoint, identity, progress, task.model, optimizer, accelerator.scaler
            )
            saved_at = time.monotonic()
        if stops:
            bar.close()
            accelerator.wait_for_everyone()  # torchrun kills them all when the first one exits.
            raise CijieError(
                f"stopped at step {progress.step} of {n_steps}, after max_seconds: "
                "run the same command to go on"
            )
    bar.close()
    if is_main:
        task.model.load_state_dict(progress.best_weights)
    return progress


def _is_out_of_time(max_seconds: float, accelerator: Accelerator) -> bool:
    """By any process's clock, so that all stop at the same step."""
    if max_seconds and time.monotonic() - _STARTED_AT >= max_seconds:
        accelerator.set_trigger()
    return bool(max_seconds and accelerator.check_trigger())


def _record(progress: Progress, f1: dict[str, float], model: torch.nn.Module) -> str:
    """Note a dev evaluation, keep the weights if it is the best, and describe it."""
    evaluation = {"step": progress.step, "mean_f1": fmean(f1.values()), "f1": f1}
    progress.history.append(evaluation)
    if progress.best is evaluation:
        progress.best_weights = {name: w.cpu().clone() for name, w in model.state_dict().items()}
    scores = " ".join(f"{name} {value:.2f}" for name, value in f1.items())
    best = " (best)" if progress.best is evaluation else ""
    return f"step {progress.step}: dev {evaluation['mean_f1']:.2f}{best}  {scores}"
