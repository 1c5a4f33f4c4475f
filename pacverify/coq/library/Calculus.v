(** Neighbourhoods, derivatives, and signs by the mean value theorem. *)

From Pacverify.library Require Export Algebra.

(** * Neighbourhoods *)

Lemma closer p d e x : 0 < d <= e -> close p d x -> close p e x.
Proof.
  intros D; assert (/ e <= / d) by (apply Rinv_le_contravar; lra).
  destruct p; simpl; lra.
Qed.

Lemma near_all p (P : R -> Prop) : (forall x, P x) -> near p P.
Proof. exists 1; split; [lra | auto]. Qed.

Lemma near_true p : near p (fun _ => True).
Proof. now apply near_all. Qed.

Lemma near_imp {p} {P Q : R -> Prop} : near p P -> (forall x, P x -> Q x) -> near p Q.
Proof. intros (d & D & H) I; exists d; auto. Qed.

Lemma near_and {p P Q} : near p P -> near p Q -> near p (fun x => P x /\ Q x).
Proof.
  intros (d & D & HP) (e & E & HQ); exists (Rmin d e).
  pose proof (Rmin_pos d e D E); pose proof (Rmin_l d e); pose proof (Rmin_r d e).
  split; [assumption |]; intros x X; split; [apply HP | apply HQ]; revert X; apply closer; lra.
Qed.

Lemma near_somewhere {p P} : near p P -> exists x, P x.
Proof.
  intros (d & D & H); destruct p as [a | a | a | a | |];
    [exists a | exists (a + d / 2) | exists (a + d / 2) | exists (a - d / 2)
    | exists (/ d + 1) | exists (- / d - 1)]; apply H; simpl; lra.
Qed.

Lemma near_beside {a P} : near (Above a) P -> near (Below a) P -> near (Beside a) P.
Proof.
  intros (d & D & A) (e & E & B); exists (Rmin d e).
  pose proof (Rmin_pos d e D E); pose proof (Rmin_l d e); pose proof (Rmin_r d e).
  split; [assumption |]; simpl in *; intros x X; destruct (Rlt_dec a x); [apply A | apply B]; lra.
Qed.

Lemma tends_beside {f a q} : tends f (Above a) q -> tends f (Below a) q -> tends f (Beside a) q.
Proof. intros A B e E; apply near_beside; auto. Qed.

Lemma tends_near {f p q P} : tends f p q -> near q P -> near p (fun x => P (f x)).
Proof. intros T (d & D & H); apply (near_imp (T d D)); auto. Qed.

Lemma tends_through {f g p q r} : tends f p q -> tends g q r -> tends (fun x => g (f x)) p r.
Proof. intros F G e E; exact (tends_near F (G e E)). Qed.

Lemma tends_same {f g p q} : tends g p q -> near p (fun x => f x = g x) -> tends f p q.
Proof. intros G N e E; apply (near_imp (near_and N (G e E))); now intros x [-> ?]. Qed.

Lemma tends_to {f p a b} : tends f p (Around a) -> a = b -> tends f p (Around b).
Proof. now intros T <-. Qed.

(** A sign that leaves out zero holds nearby. *)
Lemma near_sign {s a} : has s a -> level s = false -> near (Around a) (has s).
Proof.
  intros A S; exists (Rabs a); unfold Rabs.
  destruct Rcase_abs, s; try discriminate; simpl; split; intros; linear.
Qed.

Lemma tends_sign {f p s l} :
  tends f p (Around l) -> has s l -> level s = false -> near p (fun x => has s (f x)).
Proof. intros T L S; exact (tends_near T (near_sign L S)). Qed.

(** * Derivatives *)

Lemma continuous {f a d} : derivative f a d -> tends f (Around a) (Around (f a)).
Proof.
  intros D e E.
  destruct (derivable_continuous_pt f a (exist _ d D) e E) as (k & K & H).
  exists k; split; [exact K |]; simpl in *; intros x X.
  destruct (Req_dec a x) as [<- | N]; [lra |].
  assert (C : Rabs (f x - f a) < e) by (apply H; repeat split; auto; apply Rabs_def1; lra).
  apply Rabs_def2 in C; lra.
Qed.

Lemma from_above {f a q} : tends f (Around a) q -> tends f (Above a) q.
Proof.
  intros T e E; destruct (T e E) as (d & D & H); exists d; split; auto; intros; apply H; simpl in *; lra.
Qed.

Lemma from_below {f a q} : tends f (Around a) q -> tends f (Below a) q.
Proof.
  intros T e E; destruct (T e E) as (d & D & H); exists d; split; auto; intros; apply H; simpl in *; lra.
Qed.

Lemma d_is {f x a b} : derivative f x a -> a = b -> derivative f x b.
Proof. now intros D <-. Qed.

Lemma d_const c x : derivative (fun _ => c) x 0.
Proof. apply derivable_pt_lim_const. Qed.

Lemma d_var x : derivative (fun t => t) x 1.
Proof. apply derivable_pt_lim_id. Qed.

Lemma d_same {f g x a} : derivative g x a -> near (Around x) (fun t => f t = g t) -> derivative f x a.
Proof.
  intros G (d & D & H); apply (derivable_pt_lim_locally_ext g f x (x - d) (x + d)); [lra | | exact G].
  intros; symmetry; now apply H.
Qed.

Lemma nth_same {n f g x d} :
  nth_derivative (S n) g x d -> near (Around x) (fun t => f t = g t) -> nth_derivative (S n) f x d.
Proof.
  intros (g' & G & H) N; exists g'; split; [| exact H].
  destruct (near_and G N) as (r & R & K); exists (r / 2); split; [lra |]; simpl in *; intros t T.
  apply (@d_same f g); [apply K; lra |]; exists (r / 2); split; [lra |]; intros u U; apply K; simpl in U; lra.
Qed.

Lemma nth_last f x : nth_derivative 0 f x (f x).
Proof. reflexivity. Qed.

Lemma nth_next {n f f' x d} :
  near (Around x) (fun t => derivative f t (f' t)) -> nth_derivative n f' x d -> nth_derivative (S n) f x d.
Proof. now exists f'. Qed.

Section Rules.
  Context {f g : R -> R} {x a b : R} (F : derivative f x a) (G : derivative g x b).

  Lemma d_add : derivative (fun t => f t + g t) x (a + b).
  Proof. now apply derivable_pt_lim_plus. Qed.

  Lemma d_sub : derivative (fun t => f t - g t) x (a - b).
  Proof. now apply derivable_pt_lim_minus. Qed.

  Lemma d_mul : derivative (fun t => f t * g t) x (a * g x + f x * b).
  Proof. now apply (derivable_pt_lim_mult f g). Qed.

  Lemma d_div : has Nonzero (g x) -> derivative (fun t => f t / g t) x ((a - f x / g x * b) / g x).
  Proof. intro N; apply (d_is (derivable_pt_lim_div f g x a b F G N)); unfold Rsqr; now field. Qed.

  Lemma d_opp : derivative (fun t => - f t) x (- a).
  Proof. now apply derivable_pt_lim_opp. Qed.

  Lemma d_pow n : derivative (fun t => f t ^ S n) x (IZR (Z.of_nat (S n)) * f x ^ n * a).
  Proof.
    rewrite <- INR_IZR_INZ.
    exact (derivable_pt_lim_comp f _ x _ _ F (derivable_pt_lim_pow (f x) (S n))).
  Qed.

  Lemma d_exp : derivative (fun t => exp (f t)) x (exp (f x) * a).
  Proof. exact (derivable_pt_lim_comp f _ x _ _ F (derivable_pt_lim_exp (f x))). Qed.

  Lemma d_ln : has Pos (f x) -> derivative (fun t => ln (f t)) x (a / f x).
  Proof.
    intro P; apply (d_is (derivable_pt_lim_comp f _ x _ _ F (derivable_pt_lim_ln (f x) P))); lra.
  Qed.
End Rules.

(** For proofs by hand: finds the derivative, and leaves the side conditions and an equation. *)
Ltac derive_parts :=
  lazymatch goal with
  | |- derivative (fun _ => ?c) _ _ => apply d_const
  | |- derivative (fun t => t) _ _ => apply d_var
  | |- derivative (fun t => @?f t + @?g t) _ _ => eapply (@d_add f g); derive_parts
  | |- derivative (fun t => @?f t - @?g t) _ _ => eapply (@d_sub f g); derive_parts
  | |- derivative (fun t => @?f t * @?g t) _ _ => eapply (@d_mul f g); derive_parts
  | |- derivative (fun t => @?f t / @?g t) _ _ => eapply (@d_div f g); derive_parts
  | |- derivative (fun t => - @?f t) _ _ => eapply (@d_opp f); derive_parts
  | |- derivative (fun t => @?f t ^ _) _ _ => eapply (@d_pow f); derive_parts
  | |- derivative (fun t => exp (@?f t)) _ _ => eapply (@d_exp f); derive_parts
  | |- derivative (fun t => ln (@?f t)) _ _ => eapply (@d_ln f); derive_parts
  | |- derivative exp _ _ => apply derivable_pt_lim_exp
  | |- _ => try eassumption
  end.
Ltac derive := eapply d_is; [derive_parts | simpl]; cbv [has compares].

(** * The mean value theorem *)

Lemma mean_value {f f' : R -> R} {s a b} : a < b ->
  (forall t, a <= t <= b -> derivative f t (f' t)) -> (forall t, a < t < b -> has s (f' t)) ->
  has s (f b - f a).
Proof.
  intros L D S; destruct (MVT_cor2 f f' a b L D) as (c & -> & C).
  generalize (S c C); destruct s; by_signs.
Qed.

(** An open interval, whose ends may be missing. *)
Definition within (low high : option R) (x : R) : Prop :=
  match low with Some a => has Pos (x - a) | None => True end /\
  match high with Some b => has Pos (b - x) | None => True end.
Definition start low := match low with Some a => Above a | None => MinusInfinity end.
Definition finish high := match high with Some b => Below b | None => Infinity end.

Lemma within_between {low high a b t} :
  within low high a -> within low high b -> a <= t <= b -> within low high t.
Proof. destruct low, high; unfold within; intros; split; linear. Qed.

Lemma beyond x : exists d, 0 < d /\ - / d < x < / d.
Proof.
  exists (/ (x * x + 1)); rewrite Rinv_inv; split; [apply Rinv_0_lt_compat |]; nra.
Qed.

Lemma near_start {low high x} : within low high x -> near (start low) (fun t => within low high t /\ t < x).
Proof.
  destruct (beyond x) as (d & ?); destruct low as [a |]; [exists (x - a) | exists d];
    destruct high; unfold within in *; simpl; repeat split; intros; linear.
Qed.

Lemma near_finish {low high x} : within low high x ->
  near (finish high) (fun t => within low high t /\ x < t).
Proof.
  destruct (beyond x) as (d & ?); destruct high as [b |]; [exists (b - x) | exists d];
    destruct low; unfold within in *; simpl; repeat split; intros; linear.
Qed.

(** A limit keeps a sign, but may reach zero. *)
Lemma limit_sign {f p l s} c :
  tends f p (Around l) -> near p (fun t => has s (f t - c)) -> has (weak s) (l - c).
Proof.
  intros T N; destruct (Req_dec l c) as [-> | D]; [destruct s; by_signs |].
  assert (E : 0 < Rabs (l - c)) by (apply Rabs_pos_lt; lra).
  destruct (near_somewhere (near_and N (T _ E))) as (t & H); revert H; unfold Rabs.
  destruct Rcase_abs, s; by_signs.
Qed.

Section Monotone.
  Context {low high : option R} {f f' : R -> R} {s e : sign} {l : R}.
  Hypothesis slope : forall t, within low high t -> derivative f t (f' t) /\ has s (f' t).

  Lemma change_within {a b} : within low high a -> within low high b -> a < b -> has s (f b - f a).
  Proof.
    intros A B L; apply (@mean_value f f'); auto; intros; apply slope, (within_between A B); lra.
  Qed.

  Lemma from_start {x} :
    tends f (start low) (Around l) -> has e l -> within low high x ->
    has (sum_sign (sum_sign s (weak s)) e) (f x).
  Proof.
    intros T L X; destruct (near_somewhere (near_start X)) as (m & M & B).
    assert (H : has (weak (opposite s)) (l - f m)).
    { apply (limit_sign _ T), (near_imp (near_start M)); intros t [W U].
      apply (has_equal (has_opp (change_within W M U))); ring. }
    replace (f x) with (f x - f m + - (l - f m) + l) by ring.
    apply (has_weaker _ (has_add (has_add (change_within M X B) (has_opp H)) L)); now destruct s, e.
  Qed.

  Lemma from_finish {x} :
    tends f (finish high) (Around l) -> has e l -> within low high x ->
    has (sum_sign (sum_sign (opposite s) (opposite (weak s))) e) (f x).
  Proof.
    intros T L X; destruct (near_somewhere (near_finish X)) as (m & M & B).
    assert (H : has (weak s) (l - f m)).
    { apply (limit_sign _ T), (near_imp (near_finish M)); intros t [W U].
      exact (change_within M W U). }
    replace (f x) with (- (f m - f x) + - (l - f m) + l) by ring.
    exact (has_add (has_add (has_opp (change_within X M B)) (has_opp H)) L).
  Qed.
End Monotone.

(** A sign on an open interval reaches its ends, weakly, where the function is continuous. *)
Lemma to_the_ends {low high f s x d} :
  (forall t, within low high t -> has s (f t)) -> derivative f x d ->
  match low with Some a => has Nonneg (x - a) | None => True end ->
  match high with Some b => has Nonneg (b - x) | None => True end ->
  match low, high with Some a, Some b => has Pos (b - a) | _, _ => True end ->
  has (weak s) (f x).
Proof.
  intros S D L H W; apply continuous in D; rewrite <- (Rminus_0_r (f x)).
  assert (N : near (Above x) (within low high) \/ near (Below x) (within low high)).
  { unfold within; destruct high as [b |]; [destruct (Rlt_dec x b) |]; destruct low as [a |];
      [left; exists (b - x) | left; exists (b - x) | right; exists (x - a) | right; exists 1
      | left; exists 1 | left; exists 1]; simpl; repeat split; intros; linear. }
  destruct N as [N | N]; [apply (limit_sign _ (from_above D)) | apply (limit_sign _ (from_below D))];
    apply (near_imp N); intros; rewrite Rminus_0_r; auto.
Qed.
