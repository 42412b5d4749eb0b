package com.example.shop

import android.text.InputFilter
import android.util.Log
import androidx.core.view.isVisible
import com.example.shop.extras.R

class DraftActivity : ShopActivity() {
    override fun build() {
        setContentView(R.layout.activity_draft)
        onClick(R.id.draft_save) {
            show(R.id.draft_status, "Saved")
            send()
        }
        onClick(R.id.draft_sync) { send() }
        onClick(R.id.draft_remove) {
            view(R.id.draft_item).isVisible = false
            later("returnMs") { view(R.id.draft_item).isVisible = true }
        }
        if (intent.getStringExtra("stuck") == "true") {
            val keepText = InputFilter { typed, _, _, old, from, to -> old.subSequence(from, to).takeIf { typed.length < to - from } }
            label(R.id.draft_code).filters = arrayOf(keepText)
        }
    }

    private fun send() {
        later("failMs") {
            show(R.id.draft_status, "Save failed")
            Log.e("Shop.Net", "request failed")
        }
        later("leaveMs") { startActivity(intentFor<NoteActivity>()) }
        later("crashMs") { error("price is missing") }
    }

    private fun later(name: String, action: () -> Unit) = intent.getStringExtra(name)?.let { after(it.toLong(), action) }
}
