(** Catoni's bound and PAC-Bayes-kl, for a finite sample space, a finite class and a loss in [0, 1]. *)

From Pacverify.library Require Export Finite Maurer Temperature.

(** * The statements' words *)

Record setting := {
  outcome : Type; outcomes : list outcome; chance : outcome -> R;
  predictor : Type; predictors : list predictor; prior : predictor -> R;
  loss : predictor -> outcome -> R;
  chance_law : law outcomes chance;
  prior_law : law predictors prior;
  loss_range : forall h z, 0 <= loss h z <= 1 }.

Section Words.
  Variable X : setting.
  Notation sample := (list (outcome X)).

  (** The mean over [n] independent draws. *)
  Fixpoint expect (n : nat) (F : sample -> R) : R :=
    match n with
    | O => F nil
    | S k => mean (outcomes X) (chance X) (fun z => expect k (fun s => F (z :: s)))
    end.

  Definition possible (n : nat) (s : sample) : Prop :=
    length s = n /\ Forall (fun z => In z (outcomes X) /\ 0 < chance X z) s.

  (** The samples that are not [good] have a probability of at most [delta]. *)
  Definition with_confidence (n : nat) (delta : R) (good : sample -> Prop) : Prop :=
    exists bad : sample -> bool,
      expect n (fun s => if bad s then 1 else 0) <= delta /\
      forall s, possible n s -> bad s = false -> good s.

  Definition posterior (Q : predictor X -> R) : Prop := law (predictors X) Q /\ dominated Q (prior X).
  Definition divergence (Q : predictor X -> R) : R := KL (predictors X) Q (prior X).
  Definition true_loss (h : predictor X) : R := mean (outcomes X) (chance X) (loss X h).
  Definition sample_loss (s : sample) (h : predictor X) : R := sum s (loss X h) / INR (length s).
  Definition risk (Q : predictor X -> R) : R := mean (predictors X) Q true_loss.
  Definition empirical_risk (s : sample) (Q : predictor X -> R) : R := mean (predictors X) Q (sample_loss s).

  Definition catoni_event (n : nat) (delta lam : R) (s : sample) : Prop :=
    forall Q, posterior Q ->
      risk Q <= B (empirical_risk s Q) ((divergence Q + ln (1 / delta)) / INR n) lam.

  Definition kl_event (n : nat) (delta : R) (s : sample) : Prop :=
    forall Q, posterior Q -> kl_finite (empirical_risk s Q) (risk Q) /\
      kl (empirical_risk s Q) (risk Q) <= (divergence Q + ln (2 * sqrt (INR n) / delta)) / INR n.
End Words.

Lemma chord x t : 0 <= x <= 1 -> exp (t * x) <= moment x t.
Proof.
  intro U; rewrite <- (exp_ln _ (moment_pos t U)); apply exp_rises.
  enough (H : test x x t <= kl x x /\ kl x x = 0) by (unfold test in H; lra).
  split; [apply test_le_kl; unfold kl_finite; lra |].
  assert (Z : forall y, y * ln (y / y) = 0).
  { intro y; destruct (Req_dec y 0) as [-> | N]; [ring |]; unfold Rdiv; rewrite Rinv_r, ln_1; lra. }
  unfold kl; rewrite !Z; ring.
Qed.

(** The likelihood of i ones and j zeros is greatest at their own frequencies. *)
Lemma likelihood i j x y : 0 <= x -> 0 <= y -> x + y = INR (i + j) -> x ^ i * y ^ j <= INR i ^ i * INR j ^ j.
Proof.
  assert (one : forall k u, 0 <= u -> u ^ k <= INR k ^ k * exp (u - INR k)).
  { intros [| k] u U; [simpl; generalize (exp_ineq1_le (u - 0)); lra |].
    assert (K : 0 < INR (S k)) by auto with real arith.
    replace (u - INR (S k)) with (IZR (Z.of_nat (S k)) * (u / INR (S k) - 1))
      by (rewrite <- INR_IZR_INZ; field; lra).
    rewrite (exp_of_multiple _ eq_refl), <- Rpow_mult_distr; apply pow_incr; split; [exact U |].
    eapply Rle_trans; [| apply Rmult_le_compat_l, exp_ineq1_le; lra]; right; field; lra. }
  intros Px Py E; rewrite plus_INR in E.
  eapply Rle_trans; [apply Rmult_le_compat; try apply one; auto using pow_le |].
  replace (y - INR j) with (- (x - INR i)) by lra; rewrite exp_Ropp.
  right; field; apply Rgt_not_eq, exp_pos.
Qed.

Section Proofs.
  Variable X : setting.
  Notation sample := (list (outcome X)).
  Notation expect := (expect X).
  Notation possible := (possible X).
  Let D := chance_law X.
  Let P := prior_law X.

  (** * Samples *)

  Lemma expect_le n : forall F G, (forall s, possible n s -> F s <= G s) -> expect n F <= expect n G.
  Proof.
    induction n; simpl; intros F G H; [now apply H |].
    apply (mean_le D); intros z I C; apply IHn; intros s [L A]; apply H; split; simpl; auto.
  Qed.

  Lemma expect_same n F G : (forall s, F s = G s) -> expect n F = expect n G.
  Proof. intro H; apply Rle_antisym; apply expect_le; intros; rewrite H; lra. Qed.

  Lemma expect_linear n x y : forall F G,
    expect n (fun s => x * F s + y * G s) = x * expect n F + y * expect n G.
  Proof. induction n; simpl; intros; [easy |]; rewrite <- mean_linear; apply mean_same; intro; apply IHn. Qed.

  Lemma expect_scale n x F : expect n (fun s => x * F s) = x * expect n F.
  Proof. rewrite (expect_same n _ (fun s => x * F s + 0 * F s)), expect_linear; intros; ring. Qed.

  Lemma expect_const n x : expect n (fun _ => x) = x.
  Proof. induction n; simpl; [easy |]; rewrite IHn; apply (mean_const D). Qed.

  Lemma expect_mean n {A} (l : list A) w F :
    expect n (fun s => mean l w (fun a => F a s)) = mean l w (fun a => expect n (F a)).
  Proof.
    unfold mean; induction l as [| a rest IH]; simpl; [apply expect_const |].
    rewrite <- IH, <- (Rmult_1_l (expect n (fun s => sum rest _))), <- expect_linear.
    apply expect_same; intro; ring.
  Qed.

  Lemma true_loss_range h : 0 <= true_loss X h <= 1.
  Proof. apply (mean_between D), loss_range. Qed.

  Lemma sample_loss_range s h : 0 <= sample_loss X s h <= 1.
  Proof.
    unfold sample_loss; destruct (pos_INR (length s)) as [L | <-]; [| unfold Rdiv; rewrite Rinv_0; lra].
    assert (H : sum s (fun _ => 0) <= sum s (loss X h) <= sum s (fun _ => 1)).
    { split; apply sum_le; intros; apply loss_range. }
    rewrite !sum_const in H; pose proof (Rinv_0_lt_compat _ L); pose proof (Rinv_r (INR (length s))); nra.
  Qed.

  Lemma risk_range {Q} : posterior X Q -> 0 <= risk X Q <= 1.
  Proof. intros [L _]; apply (mean_between L), true_loss_range. Qed.

  Lemma empirical_range s {Q} : posterior X Q -> 0 <= empirical_risk X s Q <= 1.
  Proof. intros [L _]; apply (mean_between L), sample_loss_range. Qed.

  (** * One argument for both bounds: Markov's inequality, a change of measure, and Jensen's *)

  Definition ratio (n : nat) (h : predictor X) (t : R) (s : sample) : R :=
    / moment (true_loss X h) t ^ n * exp (t * sum s (loss X h)).

  Lemma ratio_test {n s} h t : (0 < n)%nat -> length s = n ->
    ratio n h t s = exp (INR n * test (sample_loss X s h) (true_loss X h) t).
  Proof.
    intros N L; apply lt_0_INR in N; unfold ratio, test, sample_loss.
    rewrite L, <- Rpower_pow by apply moment_pos, true_loss_range.
    unfold Rpower; rewrite <- exp_Ropp, <- exp_plus; f_equal; field; lra.
  Qed.

  Lemma pac_bayes n delta (tried : R -> Prop) t0 W M : (0 < n)%nat -> 0 < delta -> 0 < M -> tried t0 ->
    (forall h, expect n (W h) <= M) -> (forall h t s, tried t -> possible n s -> ratio n h t s <= W h s) ->
    with_confidence X n delta (fun s => forall Q t, posterior X Q -> tried t ->
      test (empirical_risk X s Q) (risk X Q) t <= (divergence X Q + ln (M / delta)) / INR n).
  Proof.
    intros N Delta PM T0 EW RW; set (V s := mean (predictors X) (prior X) (fun h => W h s)).
    set (score t s h := INR n * test (sample_loss X s h) (true_loss X h) t).
    assert (SV : forall t s, tried t -> possible n s ->
      0 < mean (predictors X) (prior X) (fun h => exp (score t s h)) <= V s).
    { intros t s T Ps; split; [apply (mean_pos P); intro; apply exp_pos |].
      apply (mean_le P); intros h _ _; unfold score; rewrite <- (ratio_test h t N (proj1 Ps)); auto. }
    exists (fun s => if Rlt_dec (M / delta) (V s) then true else false); split.
    - assert (C : 0 < delta / M) by now apply Rdiv_lt_0_compat.
      assert (delta / M * (M / delta) = 1 /\ delta / M * M = delta) as [] by (split; field; lra).
      apply Rle_trans with (expect n (fun s => delta / M * V s)).
      { apply expect_le; intros s Ps; specialize (SV t0 s T0 Ps); destruct Rlt_dec; nra. }
      rewrite expect_scale; enough (expect n V <= M) by nra.
      unfold V; rewrite expect_mean, <- (mean_const P M); apply (mean_le P); auto.
    - intros s Ps; destruct Rlt_dec as [| small]; [discriminate |]; intros _ Q t [L Dom] T.
      destruct (SV t s T Ps) as [Z1 Z2]; apply lt_0_INR in N.
      pose proof (change_of_measure (score t s) L P Dom) as C.
      pose proof (@ln_rises _ (M / delta) Z1 ltac:(lra)) as U.
      pose proof (jensen L (fun h => moment (true_loss X h) t)
        (fun h => moment_pos t (true_loss_range h))) as J.
      rewrite (mean_same (fun h => moment _ t)
        (fun h => (exp t - 1) * true_loss X h + 1)), (mean_affine L) in J
        by (intro; unfold moment; ring).
      rewrite (mean_same (score t s)
        (fun h => INR n * t * sample_loss X s h + - INR n * ln (moment (true_loss X h) t))),
        mean_linear in C by (intro; unfold score, test; ring).
      replace (_ + 1) with (moment (risk X Q) t) in J by (unfold moment, risk; ring).
      apply (Rmult_le_reg_r _ _ _ N); unfold Rdiv at 1; rewrite Rmult_assoc, Rinv_l by lra.
      unfold test, empirical_risk, divergence; nra.
  Qed.

  Lemma confidence_imp {n delta} {good better : sample -> Prop} :
    with_confidence X n delta good -> (forall s, good s -> better s) -> with_confidence X n delta better.
  Proof. intros (bad & E & H) I; exists bad; auto. Qed.

  (** * Catoni's bound *)

  Lemma test_bound {q p c lam} : 0 <= p <= 1 -> 0 < lam -> test q p (- lam) <= c -> p <= B q c lam.
  Proof.
    intros U L T; pose proof (denominator_pos L) as Z.
    assert (E : exp (- lam * q - c) <= moment p (- lam)).
    { rewrite <- (exp_ln _ (moment_pos _ U)); apply exp_rises; unfold test in T; lra. }
    apply (Rmult_le_reg_r _ _ _ Z); unfold B, Rdiv; rewrite Rmult_assoc, Rinv_l; unfold moment in E; lra.
  Qed.

  Lemma independence n h t : expect n (fun s => exp (t * sum s (loss X h))) <= moment (true_loss X h) t ^ n.
  Proof.
    induction n; simpl; [rewrite Rmult_0_r, exp_0; lra |].
    pose proof (pow_lt _ n (moment_pos t (true_loss_range h))); set (m := _ ^ n) in *.
    apply Rle_trans with (mean (outcomes X) (chance X) (fun z => m * (exp t - 1) * loss X h z + m)).
    - apply (mean_le D); intros z _ _.
      rewrite (expect_same n _ (fun s => exp (t * loss X h z) * exp (t * sum s (loss X h)))), expect_scale.
      + pose proof (chord _ t (loss_range X h z)); pose proof (exp_pos (t * loss X h z));
          unfold moment in *; nra.
      + intro; rewrite <- exp_plus; f_equal; ring.
    - rewrite (mean_affine D); unfold moment, true_loss; lra.
  Qed.

  Theorem catoni n delta lam : (0 < n)%nat -> 0 < delta -> 0 < lam ->
    with_confidence X n delta (catoni_event X n delta lam).
  Proof.
    intros N Delta L; eapply confidence_imp.
    - apply (pac_bayes n delta (eq (- lam)) (- lam) (fun h => ratio n h (- lam)) 1); auto; [lra | |].
      + intro h; pose proof (pow_lt _ n (moment_pos (- lam) (true_loss_range h))) as M.
        unfold ratio; rewrite expect_scale, <- (Rinv_l _ (Rgt_not_eq _ _ M)).
        apply Rmult_le_compat_l; [auto with real | apply independence].
      + intros h t s <- _; lra.
    - intros s H Q Post; apply test_bound; auto using risk_range.
  Qed.

  (** * PAC-Bayes-kl *)

  (** Each loss is replaced by a coin of that bias. This is the mean of [f ones zeros]. *)
  Fixpoint coins (h : predictor X) (s : sample) (f : nat -> nat -> R) : R :=
    match s with
    | nil => f O O
    | z :: rest => loss X h z * coins h rest (fun i j => f (S i) j)
        + (1 - loss X h z) * coins h rest (fun i j => f i (S j))
    end.

  Lemma coins_above h t s : forall c f, 0 <= c -> (forall i j, (i + j = length s)%nat ->
    c * exp t ^ i <= f i j) ->
    c * exp (t * sum s (loss X h)) <= coins h s f.
  Proof.
    induction s as [| z s IH]; simpl; intros c f C H.
    { rewrite Rmult_0_r, exp_0; now apply (H O O). }
    pose proof (exp_pos t); pose proof (loss_range X h z) as U.
    assert (I1 : c * exp t * exp (t * sum s (loss X h)) <= coins h s (fun i j => f (S i) j)).
    { apply IH; [nra |]; intros i j E; rewrite Rmult_assoc; apply (H (S i)); lia. }
    assert (I0 : c * exp (t * sum s (loss X h)) <= coins h s (fun i j => f i (S j))).
    { apply IH; [exact C |]; intros i j E; apply H; lia. }
    rewrite Rmult_plus_distr_l, exp_plus; pose proof (chord _ t U) as K; unfold moment in K.
    apply (Rmult_le_compat_l (c * exp (t * sum s (loss X h)))) in K; [nra |].
    apply Rmult_le_pos; [exact C | left; apply exp_pos].
  Qed.

  Lemma coins_binomial h n (p := true_loss X h) : forall f, expect n (fun s => coins h s f) =
    diagonal n (fun i j => factorial n / (factorial i * factorial j) * p ^ i * (1 - p) ^ j * f i j).
  Proof.
    induction n; intro f; [simpl; field |]; cbn [PacBayes.expect coins].
    set (u := expect n (fun s => coins h s (fun i j => f (S i) j))).
    set (v := expect n (fun s => coins h s (fun i j => f i (S j)))).
    rewrite (mean_same _ (fun z => (u - v) * loss X h z + v)), (mean_affine D)
      by (intro; rewrite expect_linear; fold u v; ring).
    change (mean _ _ _) with p; pose proof factorial_pos as F.
    assert (F' : forall k, factorial k <> 0 /\ INR (S k) <> 0).
    { split; apply Rgt_not_eq; [apply F | apply lt_0_INR; lia]. }
    set (term i j := factorial n / (factorial i * factorial j) * p ^ i * (1 - p) ^ j * f i j).
    rewrite (diagonal_same (S n) _ (fun i j => 1 * (INR i * term i j) + 1 * (INR j * term i j))).
    2: { intros i j E; unfold term; cbn [factorial]; rewrite <- E, plus_INR; field; split; apply F'. }
    rewrite (diagonal_linear (S n) 1 1 (fun i j => INR i * term i j) (fun i j => INR j * term i j)).
    rewrite (diagonal_last n (fun i j => INR j * term i j)); cbn [diagonal]; change (INR 0) with 0.
    enough (diagonal n (fun i j => INR (S i) * term (S i) j) = p * u + 0 * v
      /\ diagonal n (fun i j => INR (S j) * term i (S j)) = 0 * u + (1 - p) * v) by lra.
    unfold u, v, term; rewrite !IHn; split; rewrite <- diagonal_linear; apply diagonal_same; intros i j _;
      cbn [factorial pow]; field; repeat split; apply F'.
  Qed.

  (** One statistic that is above the ratio at every [t], and whose mean is at most 2 sqrt n. *)
  Definition envelope (n : nat) (h : predictor X) (s : sample) : R :=
    let p := true_loss X h in
    if Rlt_dec 0 (p * (1 - p))
    then coins h s (fun i j => INR i ^ i * INR j ^ j / (INR n ^ n * p ^ i * (1 - p) ^ j))
    else 1.

  Lemma envelope_mean n h : (0 < n)%nat -> expect n (envelope n h) <= 2 * sqrt (INR n).
  Proof.
    intro N; unfold envelope; destruct Rlt_dec as [inside |].
    - rewrite coins_binomial; eapply Rle_trans; [right | now apply maurer]; apply lt_0_INR in N.
      apply diagonal_same; intros i j _; unfold weight; field.
      repeat split; try apply pow_nonzero; try apply Rgt_not_eq, factorial_pos; nra.
    - rewrite expect_const; apply le_INR, sqrt_le_1_alt in N; change (INR 1) with 1 in N;
        rewrite sqrt_1 in N; lra.
  Qed.

  Lemma certain_loss {n s} h : possible n s -> true_loss X h = 0 \/ true_loss X h = 1 ->
    sum s (loss X h) = INR n * true_loss X h.
  Proof.
    intros [<- A] E; rewrite <- sum_const; rewrite Forall_forall in A.
    assert (H : forall z, In z s -> loss X h z = true_loss X h).
    { intros z I; destruct (A z I) as [Z C], E as [E | E]; rewrite E; unfold true_loss in E.
      - apply (mean_zero D); auto; [apply loss_range | lra].
      - enough (- 1 * loss X h z + 1 = 0) by lra.
        apply (mean_zero D (f := fun z => - 1 * loss X h z + 1)); auto; [| rewrite (mean_affine D); lra].
        intro y; generalize (loss_range X h y); lra. }
    apply Rle_antisym; apply sum_le; intros z I; rewrite (H z I); lra.
  Qed.

  Lemma envelope_above n h t s : (0 < n)%nat -> possible n s -> ratio n h t s <= envelope n h s.
  Proof.
    intros N Ps; pose proof (true_loss_range h) as U; pose proof (moment_pos t U) as M;
      pose proof (exp_pos t).
    unfold envelope, ratio; destruct Rlt_dec as [inside | edge].
    - apply coins_above; [left; apply Rinv_0_lt_compat, pow_lt, M |]; rewrite (proj1 Ps); intros i j E.
      apply lt_0_INR in N; set (p := true_loss X h) in *; assert (0 < p < 1) by nra.
      assert (C : 0 < INR n * / moment p t) by now apply Rdiv_lt_0_compat.
      eapply Rle_trans; [| apply Rmult_le_compat_r, (likelihood i j
        (INR n * / moment p t * (p * exp t)) (INR n * / moment p t * (1 - p)))].
      + right; rewrite !Rpow_mult_distr, !pow_inv; generalize dependent (INR n); intros;
          rewrite <- E, !pow_add.
        field; repeat split; apply pow_nonzero; lra.
      + left; apply Rinv_0_lt_compat; repeat apply Rmult_lt_0_compat; apply pow_lt; lra.
      + apply Rmult_le_pos; nra.
      + apply Rmult_le_pos; lra.
      + rewrite E; unfold moment in *; field; lra.
    - assert (E : true_loss X h = 0 \/ true_loss X h = 1) by nra.
      rewrite (certain_loss h Ps E), <- Rpower_pow by exact M; unfold Rpower.
      rewrite <- exp_Ropp, <- exp_plus, <- exp_0; right; f_equal; unfold moment; destruct E as [-> | ->].
      + replace (1 - 0 + _) with 1 by ring; rewrite ln_1; ring.
      + replace (1 - 1 + _) with (exp t) by ring; rewrite ln_exp; ring.
  Qed.

  Theorem pac_bayes_kl n delta : (0 < n)%nat -> 0 < delta -> with_confidence X n delta (kl_event X n delta).
  Proof.
    intros N Delta; pose proof (sqrt_lt_R0 _ (lt_0_INR n N)); eapply confidence_imp.
    - apply (pac_bayes n delta (fun _ => True) 0 (envelope n) (2 * sqrt (INR n)));
        auto using envelope_mean, envelope_above; lra.
    - intros s T Q Post; apply kl_le_tests; auto using risk_range, empirical_range.
  Qed.

  (** * From an event to a number *)

  Lemma B_rises {r r' c c' lam} : 0 < lam -> r <= r' -> c <= c' -> B r c lam <= B r' c' lam.
  Proof.
    intros L Hr Hc; apply Rmult_le_compat_r; [left; now apply Rinv_0_lt_compat, denominator_pos |].
    enough (exp (- lam * r' - c') <= exp (- lam * r - c)) by lra; apply exp_rises; nra.
  Qed.

  Lemma catoni_number {n delta lam s Q r k v} : catoni_event X n delta lam s -> posterior X Q ->
    empirical_risk X s Q <= r -> divergence X Q <= k -> 0 < INR n -> 0 < lam ->
    B r ((k + ln (1 / delta)) / INR n) lam <= v -> risk X Q <= v.
  Proof.
    intros E Post Hr Hk N L; apply Rle_trans, (Rle_trans _ _ _ (E Q Post)), B_rises; auto.
    apply Rmult_le_compat_r; [auto with real | lra].
  Qed.

  (** On the event of PAC-Bayes-kl, Catoni's formula holds at every temperature at once. *)
  Lemma kl_number {n delta s Q r k v} lam : kl_event X n delta s -> posterior X Q ->
    empirical_risk X s Q <= r -> divergence X Q <= k -> 0 < INR n -> 0 < lam ->
    B r ((k + ln (2 * sqrt (INR n) / delta)) / INR n) lam <= v -> risk X Q <= v.
  Proof.
    intros E Post Hr Hk N L; destruct (E Q Post) as [F K]; apply Rle_trans.
    pose proof (test_le_kl (- lam) (empirical_range s Post) (risk_range Post) F) as T.
    apply (Rle_trans _ _ _ (test_bound (risk_range Post) L (Rle_trans _ _ _ T K))), B_rises; auto.
    apply Rmult_le_compat_r; [auto with real | lra].
  Qed.
End Proofs.
